package dev.upshift.run.step.migration;

import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.Status;
import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.Step;
import dev.upshift.run.step.api.AbstractHandler;
import dev.upshift.run.step.api.NodegroupSize;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import dev.upshift.run.step.api.TrackedUpdate;
import java.util.Objects;
import java.util.Optional;

/** Sets a node group's minimum and maximum to its current size, or restores them. The size itself is never changed. */
public final class FreezeHandler extends AbstractHandler {
    private final MigrationAction.SetFrozen action;
    private final TrackedUpdate update;

    public FreezeHandler(StepContext context, Step step, MigrationAction.SetFrozen action) {
        super(context, step);
        this.action = action;
        update = new TrackedUpdate(
                context,
                step,
                UpdateSubject.nodegroup(action.nodegroup()),
                found -> found.type() == Update.Type.CONFIG_UPDATE);
    }

    @Override
    public StepState observe() {
        Nodegroup group = context.eks()
                .nodegroup(action.nodegroup())
                .filter(found -> found.status() != Status.DELETING)
                .orElse(null);
        if (group == null) {
            return StepState.DONE;
        }
        int size = NodegroupSize.of(group, context);
        // EKS refuses a maximum below maxUnavailable, which only an old plan has not lowered by now.
        int least = Objects.requireNonNullElse(group.updateConfig().maxUnavailable(), 1);
        Nodegroup.Scaling wanted = action.frozen()
                ? new Nodegroup.Scaling(size, Math.max(least, size), size)
                : new Nodegroup.Scaling(Math.min(size, action.minSize()), Math.max(size, action.maxSize()), size);
        StepState state = update.observe(() -> Optional.of(
                        "Node group " + group.name() + " does not report its new scaling configuration.")
                .filter(unused -> context.eks()
                        .nodegroup(group.name())
                        .filter(now -> now.scaling().min() != wanted.min()
                                || now.scaling().max() != wanted.max())
                        .isPresent()));
        return state instanceof StepState.ToDo
                ? toDo(() -> update.send(
                        "Setting node group %s to minimum size %d and maximum size %d."
                                .formatted(group.name(), wanted.min(), wanted.max()),
                        token -> context.eks().scaleNodegroup(group.name(), wanted, token)))
                : state;
    }
}
