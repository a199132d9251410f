package dev.upshift.run.lock;

import dev.upshift.model.kube.Taint;
import dev.upshift.plan.Action;
import dev.upshift.plan.ControllerChange;
import dev.upshift.plan.DrainTarget;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.TemporaryAction;

/**
 * What reports and restores need to know about a temporary change, based on the action that undoes it.
 *
 * @param description a sentence that stays true from the moment that the change is recorded until it is undone
 */
public record RestoreTraits(String description, Outage outage, Phase phase) {
    public enum Outage {
        NONE,
        /** The change stops nothing, but is made only for the time of an outage. */
        ACCOMPANIES,
        /** Something does not run until the change is undone. */
        CAUSES
    }

    /** In the order in which restores run. */
    public enum Phase {
        /** Removing a test node drains its node group, and the instance type can be restored only while the node group is empty. */
        TEST_NODE,
        MOST,
        /** Its pods need the old nodes, so those are uncordoned first. */
        TEMPORARY_NODEGROUP,
        /** These protect the pods that move off a temporary node group, and the nodes that they move to. */
        AFTER_MOVES,
        /** Last, because a webhook's pods may depend on everything else, such as the nodes of an autoscaler. */
        WEBHOOKS
    }

    public static RestoreTraits of(TemporaryAction restore) {
        String name = restore.setting().object();
        return switch (restore.setting().kind()) {
            case NODEGROUP_SIZES -> ofSizes((Action.ScaleNodegroup) restore);
            case REPLICAS -> ofReplicas((Action.ScaleWorkload) restore);
            case NODEPOOL_LIMIT ->
                stopping(
                        "NodePool " + name + " launches no nodes, and its nodes are cordoned or terminated.",
                        !((ControllerChange.SetPoolEmpty) restore).empty());
            case FAILURE_POLICY ->
                new RestoreTraits(
                        "Webhook %s has failurePolicy Ignore instead of Fail."
                                .formatted(((Action.SetFailurePolicy) restore)
                                        .webhook()
                                        .name()),
                        Outage.ACCOMPANIES,
                        Phase.WEBHOOKS);
            case INSTANCE_TYPE -> ofInstanceType((Action.SetInstanceType) restore);
            case NODEGROUP_LIMITS -> ofLimits((MigrationAction.SetFrozen) restore);
            case SCALING_GROUP_SIZES ->
                online("Auto Scaling group %s has a raised maximum size. It was %d."
                        .formatted(name, ((MigrationAction.SetScalingGroup) restore).maxSize()));
            case UPDATE_CONFIG ->
                online("Node group " + name
                        + " has a temporary update configuration (maxUnavailable or the update strategy).");
            case RESERVATION ->
                online("Capacity is reserved for node group " + name + ", and is billed while it is unused.");
            case CANARY ->
                online("The canary "
                        + ((MigrationAction.SetCanary) restore).canary().ref() + " exists.");
            case ROLLOUT_STRATEGY ->
                online(name + " has a temporary maxUnavailable and maxSurge.").in(Phase.AFTER_MOVES);
            case CANARY_NODES ->
                online("Cluster Autoscaler may not remove the nodes of node group " + name
                                + " that were chosen for its canary.")
                        .in(Phase.AFTER_MOVES);
            case CANARY_TAINTS -> online("Nodes have the PreferNoSchedule taint " + Taint.NOT_CANARY.key() + ".");
            case TEMPORARY_NODEGROUP ->
                online("The temporary node group " + name + " exists, and its instances are billed.")
                        .in(Phase.TEMPORARY_NODEGROUP);
            case MOVE_TRIAL -> ofMove(name);
            case CORDONS -> ofCordons(((MigrationAction.SetCordon) restore).pool());
            case NODEPOOL_BUDGETS ->
                online("NodePool " + name + " has a disruption budget that stops drift, so its nodes get no new AMI.");
            case NODEPOOL_CORDONS -> online("Nodes of NodePool " + name + " are cordoned.");
            case NODECLASS_AMIS ->
                online("EC2NodeClass " + name + " selects the AMIs of the previous Kubernetes version.");
            case TEST_NODEPOOL -> online("The test NodePool " + name + " exists.");
        };
    }

    /** Whether the action starts something again that a temporary change has stopped. */
    public static boolean endsAnOutage(Action action) {
        return action instanceof TemporaryAction restore && of(restore).outage == Outage.CAUSES;
    }

    /** Whether the action makes or undoes an outage, or a change that is made only for the time of one. */
    public static boolean belongsToAnOutage(Action action) {
        return action instanceof TemporaryAction change && of(change).outage != Outage.NONE;
    }

    private static RestoreTraits ofSizes(Action.ScaleNodegroup restore) {
        String description = restore.empties()
                ? "Node group " + restore.nodegroup() + " has a test node, which may be cordoned."
                : "Node group %s is cordoned or scaled to zero. Its desired size was %d."
                        .formatted(restore.nodegroup(), restore.to().desired());
        return stopping(description, !restore.empties());
    }

    private static RestoreTraits ofReplicas(Action.ScaleWorkload own) {
        return stopping(
                "%s is scaled to zero. Its replica count was %d.".formatted(own.workload(), own.replicas()),
                own.replicas() > 0);
    }

    private static RestoreTraits ofInstanceType(Action.SetInstanceType own) {
        return new RestoreTraits(
                "Node group %s uses a launch template version for a test node, instead of version %d."
                        .formatted(own.nodegroup(), own.source().version()),
                Outage.ACCOMPANIES,
                Phase.TEST_NODE);
    }

    private static RestoreTraits ofMove(String nodegroup) {
        return online(
                        "The pods of node group " + nodegroup
                                + " are on trial on other nodes. Undoing that moves them back, and deletes a replacement that the plan created.")
                .in(Phase.TEMPORARY_NODEGROUP);
    }

    private static RestoreTraits ofLimits(MigrationAction.SetFrozen own) {
        return online("Node group %s cannot scale. Its minimum and maximum size were %d and %d."
                .formatted(own.nodegroup(), own.minSize(), own.maxSize()));
    }

    private static RestoreTraits ofCordons(DrainTarget nodes) {
        if (nodes instanceof DrainTarget.ChosenForCanary chosen) {
            return online(
                    "The nodes of node group " + chosen.nodegroup() + " that were chosen for its canary are cordoned.");
        }
        boolean isWholeGroup = nodes instanceof DrainTarget.Managed || nodes instanceof DrainTarget.Temporary;
        return online((isWholeGroup ? "The nodes of " + nodes : nodes.toString().replaceFirst("^the", "The"))
                + " are cordoned.");
    }

    private static RestoreTraits stopping(String description, boolean wasRunning) {
        return new RestoreTraits(description, wasRunning ? Outage.CAUSES : Outage.ACCOMPANIES, Phase.MOST);
    }

    private static RestoreTraits online(String description) {
        return new RestoreTraits(description, Outage.NONE, Phase.MOST);
    }

    private RestoreTraits in(Phase later) {
        return new RestoreTraits(description, outage, later);
    }
}
