package dev.upshift.run.step.offline;

import dev.upshift.model.Words;
import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.aws.ec2.ScalingGroup;
import dev.upshift.plan.Action;
import dev.upshift.plan.Step;
import dev.upshift.run.step.api.Handler;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import dev.upshift.run.step.api.TrackedUpdate;
import dev.upshift.run.step.api.WaitTimer;
import java.time.Duration;
import java.util.List;

/** Scales a node group to zero. EKS reports success while instances still run, so this waits for them to terminate. */
public final class ScaleDownHandler implements Handler {
    /** EKS's lifecycle hook lets go of an instance after 30 minutes. */
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(45);

    private final StepContext context;
    private final Action.ScaleNodegroup action;
    private final ClusterDrain drain;
    private final TrackedUpdate update;
    private final WaitTimer toEnd;
    private boolean drained;

    public ScaleDownHandler(StepContext context, Step step, Action.ScaleNodegroup action) {
        this.context = context;
        this.action = action;
        // Removing a test node must not drain a node group that someone has scaled up manually.
        boolean startsOutage = context.saved().plan().openedBy(step).isPresent();
        drain = new ClusterDrain(context, step, node -> startsOutage || node.isIn(action.nodegroup()));
        update = new TrackedUpdate(
                context,
                step,
                UpdateSubject.nodegroup(action.nodegroup()),
                found -> found.type() == Update.Type.CONFIG_UPDATE);
        toEnd = context.timer(LONGEST_WAIT);
    }

    @Override
    public StepState observe() {
        StepState sizes = update.observe(() -> context.eks()
                .nodegroup(action.nodegroup())
                .filter(group -> !group.scaling().equals(action.to()))
                .map(group -> "Node group " + group.name() + " does not report its new scaling configuration."));
        if (sizes instanceof StepState.ToDo) {
            StepState draining = drain.observe();
            drained = draining instanceof StepState.Done;
            return drained ? sizes : draining;
        }
        return sizes instanceof StepState.Done ? instances() : sizes;
    }

    private StepState instances() {
        List<String> left = context.live().instancesOf(action.nodegroup()).stream()
                .map(ScalingGroup.Member::id)
                .toList();
        if (left.isEmpty()) {
            return StepState.DONE;
        }
        return toEnd.hasRunOut()
                ? new StepState.Failed(
                        "After %s, node group %s still has %s.".formatted(toEnd, action.nodegroup(), Words.some(left)),
                        "Look for scale-in protection or a lifecycle hook on its Auto Scaling group. Then apply the plan again.")
                : new StepState.Running("Waiting for instances to terminate: " + Words.some(left) + ".");
    }

    @Override
    public void advance() {
        if (drained) {
            update.send(
                    "Scaling node group " + action.nodegroup() + " to zero.",
                    token -> context.eks().scaleNodegroup(action.nodegroup(), action.to(), token));
        } else {
            drain.advance();
        }
    }
}
