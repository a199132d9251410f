package dev.upshift.run.step.offline;

import dev.upshift.model.Words;
import dev.upshift.model.aws.ec2.ScalingGroup;
import dev.upshift.plan.Action;
import dev.upshift.run.step.api.ActionHandler;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import dev.upshift.run.step.api.TrackedUpdate;
import dev.upshift.run.step.api.WaitTimer;
import java.time.Duration;
import java.util.List;

/** Scales a node group to zero. EKS reports success while instances still run, so this waits for them to terminate. */
public final class ScaleDownHandler extends ActionHandler<Action.ScaleNodegroup> {
    /** EKS's lifecycle hook lets go of an instance after 30 minutes. */
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(45);

    private final ClusterDrain drain;
    private final TrackedUpdate update = TrackedUpdate.ofConfig(context, action.nodegroup());
    private final WaitTimer toEnd = context.timer(LONGEST_WAIT);

    public ScaleDownHandler(StepContext context, Action.ScaleNodegroup action) {
        super(context, action);
        // Removing a test node must not drain a node group that someone has scaled up manually.
        boolean startsOutage = context.opensTemporaryChange();
        drain = new ClusterDrain(context, node -> startsOutage || node.isIn(action.nodegroup()));
    }

    @Override
    public StepState observe() {
        StepState sizes = update.observe(
                () -> context.eks()
                        .nodegroup(action.nodegroup())
                        .filter(group -> !group.scaling().equals(action.to()))
                        .map(group -> "Node group " + group.name() + " does not report its new scaling configuration."),
                sender -> sender.send(
                        "Scaling node group " + action.nodegroup() + " to zero.",
                        (writers, token) -> writers.eks().scaleNodegroup(action.nodegroup(), action.to(), token)));
        if (sizes instanceof StepState.ToDo) {
            StepState draining = drain.observe();
            return draining instanceof StepState.Done ? sizes : draining;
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
}
