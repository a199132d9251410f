package dev.upshift.run.step.karpenter;

import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.plan.ControllerChange;
import dev.upshift.run.step.api.ActionHandler;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import dev.upshift.run.step.api.WaitTimer;
import java.time.Duration;

/** Points an EC2NodeClass at older AMIs for a rollback, or restores its alias. */
public final class NodeClassAmisHandler extends ActionHandler<ControllerChange.SetAmis> {
    /** Karpenter reads the cluster's version every five minutes. Until then the alias would find the newer AMIs. */
    private static final Duration UNTIL_KARPENTER_KNOWS = Duration.ofMinutes(6);

    private final WaitTimer timer = context.timer(UNTIL_KARPENTER_KNOWS);
    private boolean sawControlPlaneUpdate;

    public NodeClassAmisHandler(StepContext context, ControllerChange.SetAmis action) {
        super(context, action);
    }

    @Override
    public StepState observe() {
        if (context.ports().karpenter().nodeClasses().stream()
                .noneMatch(found ->
                        found.name().equals(action.nodeClass()) && !found.amis().equals(action.to()))) {
            return StepState.DONE;
        }
        boolean restoresAlias = action.to().alias().isPresent();
        if (restoresAlias
                && context.live().history().of(UpdateSubject.CLUSTER).stream().anyMatch(Update::isRunning)) {
            // The alias would launch nodes that are newer than the control plane once its rollback ends.
            sawControlPlaneUpdate = true;
            timer.reset();
            return new StepState.Waiting("The control plane is being updated.");
        }
        boolean versionMayBeNew = sawControlPlaneUpdate
                || context.eks().cluster().version().equals(context.plan().to());
        if (restoresAlias && versionMayBeNew && !timer.hasRunOut()) {
            return new StepState.Running("Waiting " + timer + " for Karpenter to detect the control plane's version.");
        }
        return context.toDo(
                "Setting " + action.setting() + ".",
                writers -> writers.karpenter().setAmis(action.nodeClass(), action.to()));
    }
}
