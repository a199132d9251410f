package dev.upshift.cli;

import dev.upshift.model.ExitCode;
import dev.upshift.plan.PlanFile;
import dev.upshift.report.PlanText;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "show",
        description = "Print a plan as a runbook: each step, its reason, and the same commands by hand.")
final class ShowCommand extends Subcommand {
    @Parameters(paramLabel = "PLAN", description = "A saved plan.")
    private Path file;

    @Override
    ExitCode run() {
        print(style -> wantsJson() ? PlanFile.reformat(file) : PlanText.full(PlanFile.read(file), style));
        return ExitCode.OK;
    }
}
