package dev.upshift.cli.inspect;

import dev.upshift.app.CommandContext;
import dev.upshift.app.Connection;
import dev.upshift.app.DoctorService;
import dev.upshift.app.RestoreCommand;
import dev.upshift.cli.support.FindingsSubcommand;
import dev.upshift.cli.support.TargetOptions;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "doctor",
        description = "Find why a cluster is stuck or a step failed, and what to do next. Only reads.",
        footer = "  upshift doctor --cluster shop")
public final class DoctorCommand extends FindingsSubcommand {
    @Mixin
    private TargetOptions target;

    @Override
    public Report find() {
        CommandContext context = root().context();
        return new Report(
                "Diagnosis",
                target.saved()
                        .map(snapshot -> DoctorService.diagnose(context, snapshot))
                        .orElseGet(() -> {
                            try (Connection connection = target.connect(Connection.Intent.READ)) {
                                return new DoctorService(context, connection)
                                        .diagnose(RestoreCommand.of(
                                                connection.target(),
                                                target.route(),
                                                repeatedFlags().toRestore()));
                            }
                        }));
    }
}
