package dev.upshift.run.step.migration;

import dev.upshift.model.aws.Nodegroup;
import dev.upshift.plan.MigrationAction;
import dev.upshift.run.step.api.ActionHandler;
import dev.upshift.run.step.api.NodegroupSize;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import dev.upshift.run.step.api.TrackedUpdate;
import java.util.Objects;

/** Sets a node group's minimum and maximum to its current size, or restores them. The size itself is never changed. */
public final class FreezeHandler extends ActionHandler<MigrationAction.SetFrozen> {
    private final TrackedUpdate update = TrackedUpdate.ofConfig(context, action.nodegroup());

    public FreezeHandler(StepContext context, MigrationAction.SetFrozen action) {
        super(context, action);
    }

    @Override
    public StepState observe() {
        Nodegroup group = context.remainingNodegroup(action.nodegroup()).orElse(null);
        if (group == null) {
            return StepState.DONE;
        }
        int size = NodegroupSize.of(group, context);
        // EKS refuses a maximum below maxUnavailable, which only an old plan has not lowered by now.
        int least = Objects.requireNonNullElse(group.updateConfig().maxUnavailable(), 1);
        Nodegroup.Scaling wanted = action.frozen()
                ? new Nodegroup.Scaling(size, Math.max(least, size), size)
                : new Nodegroup.Scaling(Math.min(size, action.minSize()), Math.max(size, action.maxSize()), size);
        return update.observe(
                () -> context.eks()
                        .nodegroup(group.name())
                        .map(Nodegroup::scaling)
                        .filter(now -> now.min() != wanted.min() || now.max() != wanted.max())
                        .map(now -> "Node group " + group.name() + " does not report its new scaling configuration."),
                sender -> sender.send(
                        "Setting node group %s to minimum size %d and maximum size %d."
                                .formatted(group.name(), wanted.min(), wanted.max()),
                        (writers, token) -> writers.eks().scaleNodegroup(group.name(), wanted, token)));
    }
}
