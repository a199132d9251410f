package dev.upshift.plan;

/**
 * Identifies what a temporary change sets. The step that makes the change and the step that undoes it have the same one.
 *
 * @param object names the object, among those that can have this kind of setting
 */
public record ChangedSetting(Kind kind, String object) {
    /**
     * Each kind has one action, except that a reservation has one for each end. A switch over the kinds has no default, so
     * that a new kind does not compile until every question about it is answered.
     */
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
        CANARY_NODES("the canary labels on node group"),
        CANARY_TAINTS("the taints for the canary of node group"),
        TEMPORARY_NODEGROUP("the temporary node group"),
        MOVE_TRIAL("the move of the pods of node group"),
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
        return switch (kind) {
            case NODEGROUP_SIZES, UPDATE_CONFIG, INSTANCE_TYPE, NODEGROUP_LIMITS -> true;
            case RESERVATION, REPLICAS, FAILURE_POLICY, CANARY, ROLLOUT_STRATEGY, CORDONS, SCALING_GROUP_SIZES -> false;
            case CANARY_NODES, CANARY_TAINTS, TEMPORARY_NODEGROUP, MOVE_TRIAL -> false;
            case NODEPOOL_BUDGETS, NODEPOOL_LIMIT, NODEPOOL_CORDONS, NODECLASS_AMIS, TEST_NODEPOOL -> false;
        };
    }

    @Override
    public String toString() {
        return kind.description + " " + object;
    }
}
