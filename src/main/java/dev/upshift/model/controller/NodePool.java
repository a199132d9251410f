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
 * One of Karpenter's.
 *
 * @param namesClassFully its reference to its class has a group and a kind
 * @param asks the labels that it requires, where it allows one value alone
 * @param cpuLimit as it is written, a number or a string
 * @param terminationGracePeriod with one, drift goes ahead in spite of budgets and marks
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
        @Nullable String terminationGracePeriod) {
    /** On the pool that Upshift makes for a test, on its nodes, and as their taint. Nothing without it is deleted. */
    public static final String TEST_LABEL = "upshift.dev/provisioning-test";

    public record Budget(
            String nodes,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> reasons,
            @Nullable String schedule,
            @Nullable String duration) {
        /** What a pool without budgets has. */
        public static final Budget DEFAULT = new Budget("10%", List.of(), null, null);

        /** The one that Upshift adds. */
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
        return cpuLimit != null && cpuLimit.asString("").equals("0");
    }

    public NodePool with(List<Budget> otherBudgets, @Nullable JsonNode otherLimit) {
        return new NodePool(
                name, owner, nodeClass, namesClassFully, ready, asks, otherBudgets, otherLimit, terminationGracePeriod);
    }
}
