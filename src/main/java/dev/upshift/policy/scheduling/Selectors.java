package dev.upshift.policy.scheduling;

import dev.upshift.model.kube.DisruptionBudget;
import dev.upshift.model.kube.LabelSelector;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.Workload;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Label selectors, as Kubernetes evaluates them. */
public final class Selectors {
    private Selectors() {}

    public static boolean matches(LabelSelector selector, Map<String, String> labels) {
        return selector.requirements().stream()
                .allMatch(requirement -> holds(requirement, labels.get(requirement.key())));
    }

    /** A PDB without a selector covers no pod; one with an empty selector covers its whole namespace. */
    public static boolean covers(DisruptionBudget budget, Pod pod) {
        return covers(budget, pod.namespace(), pod.labels());
    }

    /** Whether the PDB covers the pods that the workload creates. */
    public static boolean covers(DisruptionBudget budget, Workload workload) {
        return covers(budget, workload.namespace(), workload.podLabels());
    }

    private static boolean covers(DisruptionBudget budget, String namespace, Map<String, String> labels) {
        LabelSelector selector = budget.selector();
        return selector != null && budget.namespace().equals(namespace) && matches(selector, labels);
    }

    private static boolean holds(LabelSelector.Requirement requirement, @Nullable String value) {
        return switch (requirement.operator()) {
            case IN -> value != null && requirement.values().contains(value);
            case NOT_IN -> value == null || !requirement.values().contains(value);
            case EXISTS -> value != null;
            case DOES_NOT_EXIST -> value == null;
            case GT -> compare(value, requirement.values()) > 0;
            case LT -> compare(value, requirement.values()) < 0;
        };
    }

    /** Zero, which satisfies neither operator, unless both sides are one integer. */
    private static int compare(@Nullable String value, List<String> bound) {
        if (value == null || bound.size() != 1) {
            return 0;
        }
        try {
            return Long.compare(Long.parseLong(value), Long.parseLong(bound.get(0)));
        } catch (NumberFormatException e) {
            return 0;
        }
    }
}
