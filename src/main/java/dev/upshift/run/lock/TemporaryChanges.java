package dev.upshift.run.lock;

import dev.upshift.plan.Action;
import dev.upshift.plan.ControllerChange;
import dev.upshift.plan.MigrationAction;

/** Classifies and describes a temporary change, based on the action that undoes it. */
public final class TemporaryChanges {
    private TemporaryChanges() {}

    /** Whether the action starts something again that a temporary change has stopped. */
    public static boolean endsAnOutage(Action restore) {
        return (restore instanceof Action.ScaleNodegroup scale && !scale.empties())
                || (restore instanceof Action.ScaleWorkload workload && workload.replicas() > 0)
                || (restore instanceof ControllerChange.SetPoolEmpty pool && !pool.empty());
    }

    /** Whether the action undoes an outage, or a change that is made only for the time of one. */
    public static boolean belongsToAnOutage(Action restore) {
        return restore instanceof Action.ScaleNodegroup
                || restore instanceof Action.ScaleWorkload
                || restore instanceof ControllerChange.SetPoolEmpty
                || restore instanceof Action.SetFailurePolicy
                || restore instanceof Action.SetInstanceType;
    }

    /** A sentence that stays true from the moment that the change is noted until it is undone. */
    public static String describe(Action restore) {
        if (restore instanceof MigrationAction move) {
            return describeMove(move);
        }
        if (restore instanceof ControllerChange change) {
            return describeKarpenter(change);
        }
        if (restore instanceof Action.ScaleNodegroup scale) {
            return scale.empties()
                    ? "Node group " + scale.nodegroup() + " has a test node, which may be cordoned."
                    : "Node group %s is cordoned or scaled to zero. Its desired size was %d."
                            .formatted(scale.nodegroup(), scale.to().desired());
        }
        if (restore instanceof Action.ScaleWorkload scale) {
            return "%s is scaled to zero. Its replica count was %d.".formatted(scale.workload(), scale.replicas());
        }
        if (restore instanceof Action.SetFailurePolicy policy) {
            return "Webhook " + policy.webhook().name() + " has failurePolicy Ignore instead of Fail.";
        }
        if (restore instanceof Action.SetInstanceType type) {
            return "Node group %s uses a launch template version for a test node, instead of version %d."
                    .formatted(type.nodegroup(), type.source().version());
        }
        if (restore instanceof Action.SetUpdateConfig config) {
            return "Node group " + config.nodegroup()
                    + " has a temporary update configuration (maxUnavailable or the update strategy).";
        }
        return restore instanceof Action.ReleaseCapacity release
                ? "Capacity is reserved for node group " + release.nodegroup() + ", and is billed while it is unused."
                : unknown(restore);
    }

    private static String describeMove(MigrationAction restore) {
        if (restore instanceof MigrationAction.SetCanary canary) {
            return "The canary " + canary.canary().ref() + " exists.";
        }
        if (restore instanceof MigrationAction.SetPace pace) {
            return pace.workload() + " has a temporary maxUnavailable and maxSurge.";
        }
        if (restore instanceof MigrationAction.SetCordon cordon) {
            return "The nodes of " + cordon.pool() + " are cordoned.";
        }
        if (restore instanceof MigrationAction.SetFrozen frozen) {
            return "Node group %s cannot scale. Its minimum and maximum size were %d and %d."
                    .formatted(frozen.nodegroup(), frozen.minSize(), frozen.maxSize());
        }
        return restore instanceof MigrationAction.SetScalingGroup group
                ? "Auto Scaling group %s has a raised maximum size. It was %d.".formatted(group.name(), group.maxSize())
                : unknown(restore);
    }

    private static String describeKarpenter(ControllerChange restore) {
        if (restore instanceof ControllerChange.SetDriftHold hold) {
            return "NodePool " + hold.nodePool()
                    + " has a disruption budget that stops drift, so its nodes get no new AMI.";
        }
        if (restore instanceof ControllerChange.SetPoolEmpty pool) {
            return "NodePool " + pool.nodePool() + " launches no nodes, and its nodes are cordoned or terminated.";
        }
        if (restore instanceof ControllerChange.SetAmis amis) {
            return "EC2NodeClass " + amis.nodeClass() + " selects the AMIs of the previous Kubernetes version.";
        }
        if (restore instanceof ControllerChange.SetTestPool pool) {
            return "The test NodePool " + pool.nodePool() + " exists.";
        }
        return restore instanceof ControllerChange.UncordonPool pool
                ? "Nodes of NodePool " + pool.nodePool() + " are cordoned."
                : unknown(restore);
    }

    /** Only a Lease state that was edited by hand has such an action. */
    private static String unknown(Action restore) {
        return "An unknown temporary change is recorded. This action undoes it: " + restore + ".";
    }
}
