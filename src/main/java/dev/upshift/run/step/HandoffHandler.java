package dev.upshift.run.step;

import static java.util.Objects.requireNonNull;

import dev.upshift.check.Goals;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.kube.Compute;
import dev.upshift.plan.Action;
import dev.upshift.plan.Goal;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Someone else makes the change. While EKS is carrying theirs out, we follow it as we would our own. */
final class HandoffHandler implements Handler {
    private final Workbench bench;
    private final Goal asked;
    private final Goal goal;
    private final @Nullable UpgradeRecorder recorder;

    HandoffHandler(Workbench bench, Action.Handoff action) {
        this.bench = bench;
        asked = action.goal();
        goal = asked.bare();
        recorder = goal instanceof Goal.ControlPlaneAt controlPlane
                ? bench.saved().plan().steps().stream()
                        .filter(step -> step.action().equals(action))
                        .findFirst()
                        .map(step -> new UpgradeRecorder(bench, step, controlPlane.version()))
                        .orElse(null)
                : null;
    }

    @Override
    public StepState observe() {
        Optional<Update> running = subject().stream()
                .flatMap(subject -> bench.world().history().of(subject).stream())
                .filter(update -> update.isRunning() && !goesBeyondGoal(update.params()))
                .findFirst();
        if (running.isPresent()) {
            return new StepState.Running("EKS is updating " + running.get().subject() + ".", running.get(), null);
        }
        return Goals.shortfall(asked, bench.world().evidence())
                .map(shortfall ->
                        recorder != null && recorder.isDue() ? StepState.DUE : new StepState.NeedsOperator(shortfall))
                .orElse(StepState.DONE);
    }

    @Override
    public void advance() {
        requireNonNull(recorder, "A manual step is never ours to make").write();
    }

    /** Such an update belongs to a later step. */
    private boolean goesBeyondGoal(Update.Params params) {
        if (goal instanceof Goal.AddonAt addon) {
            return params.addonVersion() != null
                    && bench.direction().fallsShort(addon.version(), params.addonVersion());
        }
        KubeVersion wanted =
                goal instanceof Goal.KubeletsAt kubelets ? kubelets.version() : ((Goal.ControlPlaneAt) goal).version();
        return params.version() != null && bench.direction().fallsShort(wanted, params.version());
    }

    private Optional<UpdateSubject> subject() {
        if (goal instanceof Goal.AddonAt addon) {
            return Optional.of(UpdateSubject.addon(addon.name()));
        }
        if (goal instanceof Goal.KubeletsAt kubelets) {
            return Optional.ofNullable(kubelets.nodes().name())
                    .filter(name -> kubelets.nodes().compute() == Compute.MANAGED)
                    .map(UpdateSubject::nodegroup);
        }
        return Optional.of(UpdateSubject.CLUSTER);
    }
}
