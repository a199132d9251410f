package dev.upshift.run.step.verify;

import static java.util.Objects.requireNonNull;

import dev.upshift.check.Goals;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.kube.Compute;
import dev.upshift.plan.Action;
import dev.upshift.plan.Goal;
import dev.upshift.run.step.api.Handler;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import dev.upshift.run.step.controlplane.UpgradeRecorder;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Observes a version change that the user must make. While EKS carries it out, this follows the update like one that
 * Upshift requested.
 */
public final class ManualStepHandler implements Handler {
    private final StepContext context;
    private final Goal asked;
    private final Goal goal;
    private final @Nullable UpgradeRecorder recorder;

    public ManualStepHandler(StepContext context, Action.Handoff action) {
        this.context = context;
        asked = action.goal();
        goal = asked.bare();
        recorder = goal instanceof Goal.ControlPlaneAt controlPlane
                ? context.saved().plan().steps().stream()
                        .filter(step -> step.action().equals(action))
                        .findFirst()
                        .map(step -> new UpgradeRecorder(context, step, controlPlane.version()))
                        .orElse(null)
                : null;
    }

    @Override
    public StepState observe() {
        Optional<Update> running = subject().stream()
                .flatMap(subject -> context.live().history().of(subject).stream())
                .filter(update -> update.isRunning() && !goesBeyondGoal(update.params()))
                .findFirst();
        if (running.isPresent()) {
            return new StepState.Running("EKS is updating " + running.get().subject() + ".", running.get(), null);
        }
        return Goals.shortfall(asked, context.live().evidence())
                .map(shortfall ->
                        recorder != null && recorder.isDue() ? StepState.DUE : new StepState.NeedsOperator(shortfall))
                .orElse(StepState.DONE);
    }

    @Override
    public void advance() {
        requireNonNull(recorder, "Upshift never carries out a manual step").write();
    }

    /** Such an update belongs to a later step. */
    private boolean goesBeyondGoal(Update.Params params) {
        if (goal instanceof Goal.AddonAt addon) {
            return params.addonVersion() != null
                    && context.direction().fallsShort(addon.version(), params.addonVersion());
        }
        KubeVersion wanted =
                goal instanceof Goal.KubeletsAt kubelets ? kubelets.version() : ((Goal.ControlPlaneAt) goal).version();
        return params.version() != null && context.direction().fallsShort(wanted, params.version());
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
