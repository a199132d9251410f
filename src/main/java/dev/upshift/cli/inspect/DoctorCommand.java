package dev.upshift.cli.inspect;

import dev.upshift.app.CommandContext;
import dev.upshift.app.DoctorService;
import dev.upshift.cli.support.FindingsSubcommand;
import dev.upshift.cli.support.TargetOptions;
import dev.upshift.model.Findings;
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
        Findings findings = target.read(
                snapshot -> DoctorService.diagnose(context, snapshot),
                connection ->
                        new DoctorService(context, connection).diagnose(restoreCommand(connection.target(), target)));
        return new Report("Diagnosis", findings);
    }
}
