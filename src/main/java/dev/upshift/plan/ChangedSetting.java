package dev.upshift.plan;

import java.util.EnumSet;

/**
 * Identifies what a temporary change sets. The step that makes the change and the step that undoes it have the same one.
 *
 * @param object names the object, among those that can have this kind of setting
 */
public record ChangedSetting(Kind kind, String object) {
    public enum Kind {
        NODEGROUP_SIZES("the sizes of node group"),
        UPDATE_CONFIG("the update configuration of node group"),
        INSTANCE_TYPE("the instance type of node group"),
        NODEGROUP_LIMITS("the minimum and maximum size of node group"),
        RESERVATION("the capacity reserved for node group"),
        REPLICAS("the replicas of"),
        FAILURE_POLICY("the failure policy of webhook"),
        CANARY("the canary"),
        ROLLOUT_STRATEGY("the rollout strategy of"),
        CORDONS("the cordons on"),
        SCALING_GROUP_SIZES("the sizes of Auto Scaling group"),
        NODEPOOL_BUDGETS("the disruption budgets of NodePool"),
        NODEPOOL_LIMIT("the limit of NodePool"),
        NODEPOOL_CORDONS("the cordons on NodePool"),
        NODECLASS_AMIS("the AMIs of EC2NodeClass"),
        TEST_NODEPOOL("NodePool");

        private final String description;

        Kind(String description) {
            this.description = description;
        }
    }

    /** Whether EKS changes it by an update of the node group, of which only one can run at a time. */
    public boolean needsNodegroupUpdate() {
        return EnumSet.of(Kind.NODEGROUP_SIZES, Kind.UPDATE_CONFIG, Kind.INSTANCE_TYPE, Kind.NODEGROUP_LIMITS)
                .contains(kind);
    }

    @Override
    public String toString() {
        return kind.description + " " + object;
    }
}
