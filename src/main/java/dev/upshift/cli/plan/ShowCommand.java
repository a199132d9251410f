package dev.upshift.cli.plan;

import dev.upshift.cli.support.DetailOptions;
import dev.upshift.cli.support.Format;
import dev.upshift.cli.support.NotesOptions;
import dev.upshift.cli.support.PlanFormats;
import dev.upshift.cli.support.Subcommand;
import dev.upshift.model.ExitCode;
import dev.upshift.plan.PlanFile;
import dev.upshift.plan.SavedPlan;
import dev.upshift.release.Comparison;
import dev.upshift.release.PlannedRelease;
import dev.upshift.report.layout.Detail;
import dev.upshift.report.plan.PlanText;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "show",
        description = "Print a plan as a runbook: each step, its reason, and the commands to do it manually.",
        footer = "  upshift show plan.json")
public final class ShowCommand extends Subcommand {
    @Parameters(paramLabel = "PLAN", description = "A saved plan.")
    private Path file;

    @Option(
            names = {"--notes", "--release-notes"},
            description = "Print the release notes of what the plan changes, instead of its steps.")
    private boolean wantsNotes;

    @Mixin
    private NotesOptions notes;

    @Mixin
    private DetailOptions detailOptions;

    @Override
    public Set<Format> formats() {
        return PlanFormats.ALL;
    }

    @Override
    public ExitCode run() {
        SavedPlan saved = PlanFile.read(file);
        if (wantsNotes || notes.areGiven()) {
            String cluster = saved.plan().origin().clusterName();
            Comparison comparison = notes.compare(
                    new Comparison.Side(cluster + " at planning", PlannedRelease.before(saved.plan()), List.of()),
                    new Comparison.Side(
                            cluster + " after plan " + saved.id(), PlannedRelease.after(saved.plan()), List.of()),
                    root());
            print(style -> notes.render(comparison, root().format(), style));
            return ExitCode.OK;
        }
        Detail detail = detailOptions.read(root());
        print(style -> PlanFormats.forReview(saved, detail, root())
                .orElseGet(() -> wantsJson() ? PlanFile.reformat(file) : PlanText.full(saved, detail, style)));
        return ExitCode.OK;
    }
}
