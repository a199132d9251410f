package dev.upshift.model.controller;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.kube.Label;
import dev.upshift.model.kube.NodeSet;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A Karpenter NodePool.
 *
 * @param namesClassFully its reference to its class has a group and a kind
 * @param asks the labels that it requires, where it allows one value alone
 * @param cpuLimit as it is written, a number or a string
 * @param terminationGracePeriod with one, drift goes ahead in spite of PDBs and do-not-disrupt annotations
 * @param replicas only a static NodePool has them
 * @param limits those for which Karpenter reports how much is in use
 * @param problem Karpenter's reason why it is not Ready
 */
public record NodePool(
        String name,
        Owner owner,
        String nodeClass,
        boolean namesClassFully,
        boolean ready,
        List<Label> asks,
        List<Budget> budgets,
        @Nullable JsonNode cpuLimit,
        @Nullable String terminationGracePeriod,
        @Nullable Integer replicas,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Limit> limits,
        @Nullable String problem,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Mark> marks) {
    /**
     * Set on the NodePool that Upshift creates for a test, on its nodes, and as their taint. Upshift deletes no
     * NodePool without it.
     */
    public static final String TEST_LABEL = "upshift.dev/provisioning-test";

    public enum Mark {
        /** Its requirements, taints or limits show that it is meant for GPUs or other accelerators. */
        ACCELERATORS,
        /** The manifest that a GitOps tool applies has no disruption budgets, so that tool leaves them alone. */
        BUDGETS_NOT_IN_GIT
    }

    /**
     * One entry of {@code spec.limits}, with its entry of {@code status.resources}. Both are in cores, bytes or a
     * count.
     */
    public record Limit(String resource, long limit, long used) {
        public static final String CPU = "cpu";
        public static final String MEMORY = "memory";
        public static final String NODES = "nodes";

        public long remaining() {
            return limit - used;
        }
    }

    public record Budget(
            String nodes,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> reasons,
            @Nullable String schedule,
            @Nullable String duration) {
        /** Karpenter's default for a NodePool that has no disruption budgets. */
        public static final Budget DEFAULT = new Budget("10%", List.of(), null, null);

        /** The disruption budget that Upshift adds to pause drift replacement. */
        public static final Budget HOLD = new Budget("0", List.of("Drifted"), null, null);

        public boolean allowsNoDrift() {
            return nodes.matches("0+%?") && (reasons.isEmpty() || reasons.contains("Drifted"));
        }
    }

    public ObjectRef ref() {
        return NodeSet.karpenterPool(name).ref();
    }

    public boolean neverDrifts() {
        return budgets.stream().anyMatch(budget -> budget.allowsNoDrift() && budget.schedule() == null);
    }

    public boolean launchesNothing() {
        return replicas == null ? cpuLimit != null && cpuLimit.asString("").equals("0") : replicas == 0;
    }

    public boolean has(Mark mark) {
        return marks.contains(mark);
    }

    public NodePool with(List<Budget> otherBudgets, @Nullable JsonNode otherLimit) {
        return copy(namesClassFully, otherBudgets, otherLimit, replicas, limits);
    }

    public NodePool withSize(@Nullable Integer otherReplicas, List<Limit> otherLimits) {
        return copy(namesClassFully, budgets, cpuLimit, otherReplicas, otherLimits);
    }

    public NodePool namingClassFully() {
        return copy(true, budgets, cpuLimit, replicas, limits);
    }

    private NodePool copy(
            boolean fully,
            List<Budget> otherBudgets,
            @Nullable JsonNode otherLimit,
            @Nullable Integer otherReplicas,
            List<Limit> otherLimits) {
        return new NodePool(
                name,
                owner,
                nodeClass,
                fully,
                ready,
                asks,
                otherBudgets,
                otherLimit,
                terminationGracePeriod,
                otherReplicas,
                otherLimits,
                problem,
                marks);
    }

    /** Whether it has the budget with which Upshift holds its drift. */
    public boolean isHeld() {
        return budgets.contains(Budget.HOLD);
    }
}
