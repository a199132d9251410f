package dev.upshift.app;

import dev.upshift.app.access.CheckNeeds;
import dev.upshift.model.Finding;
import dev.upshift.model.aws.Status;
import dev.upshift.model.settings.HealthCheck;
import dev.upshift.plan.Goal;
import dev.upshift.plan.Step;
import dev.upshift.port.EksPort;
import dev.upshift.run.Preview;
import dev.upshift.run.Run;
import dev.upshift.run.lock.LeaseNote;
import dev.upshift.run.lock.PlanProgress;
import dev.upshift.run.step.controller.ReleaseComparison;
import dev.upshift.run.step.terraform.DryPlans;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The checks that {@code apply} runs on the live cluster before its first change, so that a foreseeable refusal comes
 * before the control plane upgrade. Planning runs the same checks, but days may have passed, and the identity may
 * differ.
 */
record Preflight(Run run, Connection connection, Consumer<String> progress) {
    /**
     * A plan that has not begun is tested to its end. Once it has begun, a fault in a later stage must not block the
     * current stage, which may have taken something down.
     */
    List<Finding> findings(Preview preview, LeaseNote note) {
        boolean begun = note.progressOf(run.saved()).filter(PlanProgress::begun).isPresent();
        Stream<Step> later = run.plan().steps().stream()
                .filter(step -> !begun
                        && !preview.stagesDone().contains(step.stage())
                        && !preview.stages().contains(step.stage()));
        List<Step> unfinished = Stream.concat(preview.steps().stream(), later).toList();
        DryPlans.Result dry = !note.hasEmptiedGroups() && (!begun || awaitsControlPlaneUpgrade(unfinished))
                ? DryPlans.of(run.plan(), run.settings(), run.ports(), run.catalog(), unfinished, progress)
                : new DryPlans.Result(unfinished, List.of());
        List<Step> steps = dry.steps();
        List<Finding> found = new ArrayList<>(dry.findings());
        // Once a plan has begun, its gates report a denied check, and they know which steps no check may hold back.
        List<HealthCheck> checks = begun || note.hasEmptiedGroups()
                ? List.of()
                : CheckNeeds.gating(run.plan(), run.settings(), run.today());
        connection
                .permissions()
                .ifPresent(check -> found.addAll(check.including(checks).beforeApplying(run.plan(), steps)));
        if (!begun) {
            found.addAll(AddonValuesPreflight.of(run.ports(), steps));
        }
        if (!note.hasEmptiedGroups()) {
            found.addAll(new ReleaseComparison(run.ports()).before(steps));
        }
        return run.settings().applyIgnores(found, run.today());
    }

    /**
     * Terraform's code may have changed since an earlier stage. But a stage that is past its control plane upgrade must not
     * wait for the next one, and while an update runs, Terraform may still hold its state lock.
     */
    private boolean awaitsControlPlaneUpgrade(List<Step> steps) {
        EksPort eks = run.ports().eks();
        return steps.stream().anyMatch(Step::goesThroughTerraform)
                && steps.stream()
                        .filter(step -> step.stage().equals(steps.get(0).stage()))
                        .anyMatch(step -> step.result(Goal.ControlPlaneAt.class).isPresent())
                && eks.cluster().status() == Status.ACTIVE
                && eks.nodegroupNames().stream()
                        .flatMap(name -> eks.nodegroup(name).stream())
                        .noneMatch(group -> group.status() == Status.UPDATING);
    }
}
