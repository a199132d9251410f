package dev.upshift.report.plan;

import dev.upshift.model.Durations;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Target;
import dev.upshift.model.Words;
import dev.upshift.plan.Action;
import dev.upshift.plan.Plan;
import dev.upshift.plan.SavedPlan;
import dev.upshift.plan.StageId;
import dev.upshift.plan.Step;
import dev.upshift.plan.StepId;
import dev.upshift.plan.TemporaryChange;
import dev.upshift.report.commands.ActionTitles;
import dev.upshift.report.commands.ManualCommands;
import dev.upshift.report.layout.Page;
import java.util.List;
import java.util.stream.Collectors;

/** The steps of a plan, stage by stage, with all that a reviewer or an operator at a shell needs. */
record Runbook(SavedPlan saved, Plan plan, Page page) {
    private static final int FIELD_COLUMN = 10;

    void write() {
        if (plan.steps().isEmpty()) {
            return;
        }
        introduction();
        KubeVersion server = plan.origin().version();
        for (StageId stage : plan.stages()) {
            server = stage(stage, server);
        }
    }

    private void introduction() {
        Page body = page.section("Running the steps manually")
                .text(
                        "Each step lists commands for bash or zsh that make the same change. They do not take the cluster lock or run"
                                + " the gates (safety checks), so do not run them while an apply is running.");
        if (plan.target() instanceof Target.SandboxDir) {
            body.text("This plan is for a sandbox: the commands show what a real cluster would need.");
        }
        body.gap().code("First", FIELD_COLUMN, ManualCommands.setUp(plan, body.width() - FIELD_COLUMN));
    }

    /** Returns the control plane's version at the stage's end. */
    private KubeVersion stage(StageId stage, KubeVersion before) {
        List<Step> steps = plan.stepsOf(stage);
        KubeVersion after = before;
        for (Step step : steps) {
            if (step.action() instanceof Action.UpgradeControlPlane upgrade) {
                after = upgrade.to();
            }
        }
        List<StageId> stages = plan.stages();
        String size = Words.count(steps.size(), "step") + ", about " + PlanText.time(steps, plan);
        String heading = "Stage %s (%d of %d): %s".formatted(stage, stages.indexOf(stage) + 1, stages.size(), size);
        page.gap().text("-".repeat(page.width()), page.style()::faint).text(heading, page.style()::strong);
        page.text(kubectl(before, after));
        steps.forEach(this::step);
        return after;
    }

    /** kubectl is supported within one minor version of the API server. */
    private static String kubectl(KubeVersion before, KubeVersion after) {
        return before.equals(after)
                ? "Use kubectl %s, %s or %s.".formatted(after.previous(), after, after.next())
                : "Use kubectl %s or %s: both work before and after this control plane upgrade."
                        .formatted(before, after);
    }

    private void step(Step step) {
        String estimate = step.estimate().isZero() ? "" : " (about " + Durations.roughly(step.estimate()) + ")";
        Page body = page.indented().section(ActionTitles.of(step.action()) + estimate);
        body.field("Step", FIELD_COLUMN, step.id().text());
        if (!step.needs().isEmpty()) {
            body.field("After", FIELD_COLUMN, ids(step.needs()));
        }
        body.field("Why", FIELD_COLUMN, step.why());
        if (step.disrupts() != null) {
            body.field("Disrupts", FIELD_COLUMN, step.disrupts());
        }
        if (step.endsWayBack() != null) {
            body.labelled(Page.padded("Rollback", FIELD_COLUMN), page.style()::warning, step.endsWayBack());
        }
        plan.openedBy(step)
                .map(TemporaryChange::close)
                .ifPresent(undo -> body.field("Undone by", FIELD_COLUMN, undo.text()));
        String label = step.action() instanceof Action.Handoff ? "To do" : "Commands";
        body.code(label, FIELD_COLUMN, ManualCommands.of(saved, step, body.width() - FIELD_COLUMN));
    }

    private static String ids(List<StepId> ids) {
        return ids.stream().map(StepId::text).collect(Collectors.joining(", "));
    }
}
