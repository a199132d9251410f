package dev.upshift.run.step.temporary;

import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.controller.NodePool;
import dev.upshift.model.kube.Workload;
import dev.upshift.plan.Action;
import dev.upshift.plan.ControllerChange;
import dev.upshift.plan.MigrationAction;
import dev.upshift.run.step.api.NodegroupSize;
import dev.upshift.run.step.api.StepContext;
import java.util.Optional;

/** Reads the settings that temporary changes overwrite. A plan knows only their values on the day that it was made. */
record PresentValues(StepContext context) {
    /**
     * The action that would bring back what the cluster has now. That is {@code made} itself if the cluster has the
     * temporary value. It is empty if the object is gone, or if the change overwrites no value, as with a cordon.
     */
    Optional<Action> restoreFor(Action made, Action planned) {
        if (made instanceof Action.ScaleNodegroup down
                && down.empties()
                && planned instanceof Action.ScaleNodegroup up) {
            return context.eks().nodegroup(down.nodegroup()).map(group -> sizesOf(group, down, up));
        }
        if (made instanceof Action.SetUpdateConfig config) {
            return context.eks()
                    .nodegroup(config.nodegroup())
                    .map(group -> new Action.SetUpdateConfig(group.name(), group.updateConfig()));
        }
        if (made instanceof Action.ScaleWorkload scale) {
            return context.ports()
                    .kube()
                    .workload(scale.workload())
                    .map(found -> new Action.ScaleWorkload(
                            found.ref(), found.replicas().desired()));
        }
        if (made instanceof MigrationAction.SetPace pace) {
            return context.ports()
                    .kube()
                    .workload(pace.workload())
                    .filter(found -> found.rollout().style() == Workload.Style.ROLLING)
                    .map(found -> new MigrationAction.SetPace(found.ref(), found.pace()));
        }
        if (made instanceof Action.SetFailurePolicy policy) {
            return context.ports()
                    .kube()
                    .failsClosed(
                            policy.webhook().configuration(), policy.webhook().name())
                    .map(closed -> new Action.SetFailurePolicy(policy.webhook(), closed));
        }
        return ofKarpenter(made);
    }

    /** Whether someone has written a value of their own over the temporary one. */
    boolean isEdited(Action made, Action restore) {
        if (made instanceof MigrationAction.SetFrozen freeze) {
            return context.eks()
                    .nodegroup(freeze.nodegroup())
                    .filter(group -> !group.isFrozen())
                    .isPresent();
        }
        // The other changes are undone field by field, which keeps such an edit anyway.
        boolean isReplacedWhole = made instanceof Action.SetUpdateConfig
                || made instanceof MigrationAction.SetPace
                || made instanceof ControllerChange.SetAmis;
        return isReplacedWhole
                && restoreFor(made, restore)
                        .filter(found -> !found.equals(made) && !found.equals(restore))
                        .isPresent();
    }

    private Optional<Action> ofKarpenter(Action made) {
        if (made instanceof ControllerChange.SetDriftHold hold) {
            return context.live()
                    .nodePool(hold.nodePool())
                    .map(pool -> pool.budgets().contains(NodePool.Budget.HOLD)
                            ? made
                            : new ControllerChange.SetDriftHold(pool.name(), false, pool.budgets()));
        }
        if (made instanceof ControllerChange.SetPoolEmpty empty) {
            return context.live()
                    .nodePool(empty.nodePool())
                    .map(pool -> pool.launchesNothing() ? made : ControllerChange.SetPoolEmpty.of(pool, false));
        }
        if (made instanceof ControllerChange.SetAmis amis) {
            return context.controllers().nodeClasses().stream()
                    .filter(found -> found.name().equals(amis.nodeClass()))
                    .findFirst()
                    .map(found -> new ControllerChange.SetAmis(found.name(), found.amis()));
        }
        return Optional.empty();
    }

    private Action sizesOf(Nodegroup group, Action.ScaleNodegroup down, Action.ScaleNodegroup up) {
        Nodegroup.Scaling sizes = group.scaling();
        // The instances of a group that is on its way to zero are no size to go back to.
        int size = sizes.equals(down.to()) ? 0 : NodegroupSize.of(group, context);
        return size == 0 && sizes.min() == 0
                ? down
                : new Action.ScaleNodegroup(
                        group.name(),
                        new Nodegroup.Scaling(sizes.min(), Math.max(sizes.max(), size), size),
                        up.volumeZones(),
                        up.growsUpTo());
    }
}
