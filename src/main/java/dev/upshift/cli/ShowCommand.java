package dev.upshift.cli;

import dev.upshift.model.ExitCode;
import dev.upshift.plan.PlanFile;
import dev.upshift.plan.SavedPlan;
import dev.upshift.report.PlanText;
import java.nio.file.Path;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "show",
        description = "Print a plan as a runbook: each step, its reason, and the same commands by hand.")
final class ShowCommand extends Subcommand {
    @Parameters(paramLabel = "PLAN", description = "A saved plan.")
    private Path file;

    @Override
    Set<Format> formats() {
        return PlanFormats.ALL;
    }

    @Override
    ExitCode run() {
        SavedPlan saved = PlanFile.read(file);
        print(style -> PlanFormats.forReview(saved, root())
                .orElseGet(() -> wantsJson() ? PlanFile.reformat(file) : PlanText.full(saved, style)));
        return ExitCode.OK;
    }
}
