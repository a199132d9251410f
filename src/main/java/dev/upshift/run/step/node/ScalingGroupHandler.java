package dev.upshift.run.step.node;

import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.ec2.SelfManagedGroup;
import dev.upshift.model.kube.Node;
import dev.upshift.model.settings.Timeout;
import dev.upshift.plan.MigrationAction;
import dev.upshift.run.step.api.ActionHandler;
import dev.upshift.run.step.api.StalePlan;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import dev.upshift.run.step.api.WaitTimer;
import java.util.List;
import java.util.Optional;

/**
 * Adds one instance with the new launch template version to a self-managed node group, or restores its maximum size.
 */
public final class ScalingGroupHandler extends ActionHandler<MigrationAction.SetScalingGroup> {
    private final WaitTimer toJoin = context.timer(Timeout.SETTLE);

    public ScalingGroupHandler(StepContext context, MigrationAction.SetScalingGroup action) {
        super(context, action);
    }

    @Override
    public StepState observe() {
        SelfManagedGroup group =
                context.ports().autoScaling().selfManagedGroup(action.name()).orElse(null);
        if (group == null) {
            return StepState.DONE;
        }
        Nodegroup.Scaling sizes = group.scaling();
        if (sizes.max() != action.maxSize()) {
            if (Math.abs(sizes.max() - action.maxSize()) != 1) {
                return action.grows()
                        ? new StepState.Failed(StalePlan.because(
                                        List.of(group.ref() + " has a different maximum size than the plan expects."))
                                .problem())
                        : StepState.DONE;
            }
            // The raised maximum is what tells a later run that the instance has been added.
            int desired = Math.min(action.maxSize(), sizes.desired() + (action.grows() ? 1 : 0));
            return context.toDo(
                    "Setting %s to desired capacity %d and maximum size %d, with launch template version %d."
                            .formatted(group.ref(), desired, action.maxSize(), action.templateVersion()),
                    writers -> writers.autoScaling()
                            .configureSelfManagedGroup(
                                    group.name(), action.templateVersion(), action.maxSize(), desired));
        }
        Optional<String> shortage = action.grows()
                ? shortage(group, action.templateVersion(), context.live().nodes())
                : Optional.empty();
        return shortage.map(state -> toJoin.hasRunOut()
                        ? new StepState.Failed(
                                state + " Upshift waited " + toJoin + ".",
                                "Check the AMI and user data of the new launch template version. Then "
                                        + "apply the plan again.")
                        : (StepState) new StepState.Running(state))
                .orElse(StepState.DONE);
    }

    /** Empty once every instance that the group should have is an old one, or a new one that is Ready. */
    static Optional<String> shortage(SelfManagedGroup group, long version, List<Node> nodes) {
        long there = group.instances().stream()
                .filter(instance -> !instance.isAt(version)
                        || nodes.stream().anyMatch(node -> instance.id().equals(node.instanceId()) && node.ready()))
                .count();
        return there < group.scaling().desired()
                ? Optional.of("%s has %d of its %d nodes."
                        .formatted(group.ref(), there, group.scaling().desired()))
                : Optional.empty();
    }
}
