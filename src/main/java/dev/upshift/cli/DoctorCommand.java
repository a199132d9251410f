package dev.upshift.cli;

import dev.upshift.app.Connection;
import dev.upshift.app.Diagnosing;
import dev.upshift.app.Premises;
import dev.upshift.app.RestoreCommand;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "doctor",
        description = "Find why a cluster is stuck or a step failed, and what to do next. Only reads.",
        footer = "  upshift doctor --cluster shop")
final class DoctorCommand extends FindingsSubcommand {
    @Mixin
    private TargetOptions target;

    @Override
    Report find() {
        Premises premises = root().premises();
        return new Report(
                "Diagnosis",
                target.saved()
                        .map(snapshot -> Diagnosing.diagnose(premises, snapshot))
                        .orElseGet(() -> {
                            try (Connection connection = target.connect(Connection.Intent.READ)) {
                                return new Diagnosing(premises, connection)
                                        .diagnose(RestoreCommand.of(
                                                connection.target(),
                                                target.route(),
                                                repeatedFlags().toRestore()));
                            }
                        }));
    }
}
