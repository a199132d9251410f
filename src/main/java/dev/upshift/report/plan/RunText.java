package dev.upshift.report.plan;

import dev.upshift.model.Durations;
import dev.upshift.model.ExitCode;
import dev.upshift.model.Words;
import dev.upshift.plan.Action;
import dev.upshift.plan.Plan;
import dev.upshift.plan.StageId;
import dev.upshift.report.commands.ActionTitles;
import dev.upshift.report.findings.FindingsText;
import dev.upshift.report.findings.FindingsView;
import dev.upshift.report.findings.LeftBehindText;
import dev.upshift.report.layout.Page;
import dev.upshift.report.layout.Table;
import dev.upshift.report.layout.TextStyle;
import dev.upshift.run.Outcome;
import dev.upshift.run.Preview;
import dev.upshift.run.journal.RunEvent;
import dev.upshift.run.lock.PlanProgress;
import java.util.List;
import java.util.stream.Stream;

/** Renders the preview before a run of {@code apply}, and the outcome after it. */
public final class RunText {
    private RunText() {}

    /** The steps that a run would take, shown for a dry run and before the confirmation prompt. */
    public static String preview(Plan plan, Preview preview, TextStyle style) {
        Page page = new Page(style);
        if (!preview.stagesDone().isEmpty()) {
            page.text("Done already: " + stages(preview.stagesDone()) + ".");
        }
        PlanProgress replaced = preview.supersedes();
        if (replaced != null) {
            page.text(
                    "This replaces the unfinished plan " + replaced.id() + ", to " + replaced.title() + ".",
                    style::warning);
        }
        if (preview.steps().isEmpty()) {
            return page.text("No step of plan " + preview.plan() + " is left to do.")
                    .toString();
        }
        Table table = new Table("STEP", "TIME", "ACTION").alignRight(1);
        preview.steps()
                .forEach(step ->
                        table.row(step.id(), Durations.roughly(step.estimate()), ActionTitles.of(step.action())));
        String scope = preview.stages().isEmpty() ? "" : ": " + stages(preview.stages());
        Page body = page.section("This run on " + plan.origin().clusterName() + scope)
                .table(table)
                .gap();
        preview.steps().stream()
                .flatMap(step -> Stream.ofNullable(step.endsWayBack()).map(end -> step.id() + ": " + end))
                .forEach(end -> body.text(end, style::warning));
        Preview.Windows windows = preview.windows();
        if (windows != null) {
            page.section("Maintenance windows").text(windows.message());
        }
        if (!preview.findings().isEmpty()) {
            FindingsText.list(
                    page.section("The gates would find " + FindingsView.tally(preview.findings())), preview.findings());
        }
        return page.toString();
    }

    /**
     * @param manualSteps the events of the manual steps that the user must still do
     * @param resume the command that resumes the run
     */
    public static String outcome(Outcome outcome, List<RunEvent> manualSteps, String resume, TextStyle style) {
        Page page = new Page(style);
        for (RunEvent event : manualSteps) {
            if (event.action() instanceof Action.Handoff handoff) {
                page.section(ActionTitles.of(handoff)).text(event.message()).code("", 0, handoff.edit());
            }
        }
        if (outcome.exitCode() == ExitCode.OK) {
            return page.gap().text(outcome.message(), style::good).toString();
        }
        page.gap()
                .labelled("Paused: ", style::warning, outcome.message())
                .code("Go on:", "Paused: ".length(), List.of(resume));
        return LeftBehindText.write(page, outcome.leftBehind()).toString();
    }

    private static String stages(List<StageId> stages) {
        return (stages.size() == 1 ? "stage " : "stages ") + Words.list(stages);
    }
}
