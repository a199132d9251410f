package dev.upshift.run.step.temporary;

import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.kube.Inventory;
import dev.upshift.model.kube.Workload;
import dev.upshift.plan.Action;
import dev.upshift.plan.CanaryAction;
import dev.upshift.plan.ControllerChange;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.TemporaryAction;
import dev.upshift.port.KubePort;
import dev.upshift.run.step.api.NodegroupSize;
import dev.upshift.run.step.api.StepContext;
import java.util.Optional;

/** Reads the settings that temporary changes overwrite. A plan knows only their values on the day that it was made. */
record PresentValues(StepContext context) {
    /**
     * The action that would bring back what the cluster has now. That is {@code made} itself if the cluster has the
     * temporary value. It is empty if the object is gone, or if the value from the plan is to be restored.
     */
    Optional<TemporaryAction> restoreFor(TemporaryAction made, TemporaryAction planned) {
        String name = made.setting().object();
        KubePort kube = context.kube();
        return switch (made.setting().kind()) {
            case NODEGROUP_SIZES ->
                made instanceof Action.ScaleNodegroup down && down.empties()
                        ? context.eks()
                                .nodegroup(name)
                                .map(group -> sizesOf(group, down, (Action.ScaleNodegroup) planned))
                        : Optional.empty();
            case UPDATE_CONFIG ->
                context.eks().nodegroup(name).map(group -> new Action.SetUpdateConfig(name, group.updateConfig()));
            case REPLICAS ->
                kube.workload(((Action.ScaleWorkload) made).workload())
                        .map(found -> new Action.ScaleWorkload(
                                found.ref(), found.replicas().desired()));
            case ROLLOUT_STRATEGY ->
                kube.workload(((MigrationAction.SetPace) made).workload())
                        .filter(found -> found.rollout().style() == Workload.Style.ROLLING)
                        .map(found -> new MigrationAction.SetPace(found.ref(), found.pace()));
            case FAILURE_POLICY -> {
                Inventory.Webhook webhook = ((Action.SetFailurePolicy) made).webhook();
                yield kube.failsClosed(webhook.configuration(), webhook.name())
                        .map(closed -> new Action.SetFailurePolicy(webhook, closed));
            }
            case NODEPOOL_BUDGETS ->
                context.live()
                        .nodePool(name)
                        .map(pool ->
                                pool.isHeld() ? made : new ControllerChange.SetDriftHold(name, false, pool.budgets()));
            case NODEPOOL_LIMIT ->
                context.live()
                        .nodePool(name)
                        .map(pool -> pool.launchesNothing() ? made : ControllerChange.SetPoolEmpty.of(pool, false));
            case NODECLASS_AMIS ->
                context.ports().karpenter().nodeClasses().stream()
                        .filter(found -> found.name().equals(name))
                        .findFirst()
                        .map(found -> new ControllerChange.SetAmis(name, found.amis()));
            case MOVE_TRIAL -> Optional.of(beforeMove((CanaryAction.SetMoveTrial) planned));
            // A plan is stale once these values differ from its own.
            case INSTANCE_TYPE, NODEGROUP_LIMITS, SCALING_GROUP_SIZES -> Optional.empty();
            // These overwrite no value.
            case RESERVATION, CANARY, CORDONS, NODEPOOL_CORDONS, TEST_NODEPOOL -> Optional.empty();
            case CANARY_NODES, CANARY_TAINTS, TEMPORARY_NODEGROUP -> Optional.empty();
        };
    }

    /** Whether someone has written a value of their own over the temporary one. */
    boolean isEdited(TemporaryAction made, TemporaryAction restore) {
        return switch (made.setting().kind()) {
            case NODEGROUP_LIMITS ->
                context.eks()
                        .nodegroup(made.setting().object())
                        .filter(group -> !group.isFrozen())
                        .isPresent();
            // Undoing these replaces the whole value.
            case UPDATE_CONFIG, ROLLOUT_STRATEGY, NODECLASS_AMIS ->
                restoreFor(made, restore)
                        .filter(found -> !found.equals(made) && !found.equals(restore))
                        .isPresent();
            // These are undone field by field, which keeps such an edit anyway.
            case NODEGROUP_SIZES, INSTANCE_TYPE, REPLICAS, FAILURE_POLICY, SCALING_GROUP_SIZES -> false;
            case NODEPOOL_BUDGETS, NODEPOOL_LIMIT -> false;
            // These overwrite no value.
            case RESERVATION, CANARY, CORDONS, NODEPOOL_CORDONS, TEST_NODEPOOL -> false;
            case CANARY_NODES, CANARY_TAINTS, TEMPORARY_NODEGROUP, MOVE_TRIAL -> false;
        };
    }

    private TemporaryAction sizesOf(Nodegroup group, Action.ScaleNodegroup down, Action.ScaleNodegroup up) {
        Nodegroup.Scaling sizes = group.scaling();
        // The instances of a group that is on its way to zero are no size to go back to.
        int size = sizes.equals(down.to()) ? 0 : NodegroupSize.of(group, context);
        Nodegroup.Scaling present = new Nodegroup.Scaling(sizes.min(), Math.max(sizes.max(), size), size);
        return size == 0 && sizes.min() == 0
                ? down
                : new Action.ScaleNodegroup(group.name(), present, up.volumeZones(), up.growsUpTo());
    }

    /** A replacement that exists already was not created by this trial, so no undo may delete it. */
    private TemporaryAction beforeMove(CanaryAction.SetMoveTrial planned) {
        String replacement = planned.replacement();
        return planned.finding(
                replacement != null && context.eks().nodegroup(replacement).isPresent(),
                context.live().podsToDrainFrom(context.live().nodesOfGroup(planned.nodegroup())));
    }
}
