package dev.upshift.sandbox.spec;

import dev.upshift.model.kube.DisruptionBudget;
import dev.upshift.model.kube.IntOrPercent;
import dev.upshift.model.kube.LabelSelector;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A PodDisruptionBudget. Unless told otherwise it lets one pod labelled {@code app=NAME} be away at a time. */
public final class BudgetSpec {
    private final String namespace;
    private final String name;
    private LabelSelector selector;
    private @Nullable IntOrPercent minAvailable;
    private @Nullable IntOrPercent maxUnavailable = IntOrPercent.parse("1");
    private boolean alwaysEvictsUnhealthy;

    private BudgetSpec(String namespace, String name) {
        this.namespace = namespace;
        this.name = name;
        selector = LabelSelector.of(Map.of("app", name));
    }

    public static BudgetSpec named(String namespace, String name) {
        return new BudgetSpec(namespace, name);
    }

    public BudgetSpec selecting(Map<String, String> labels) {
        selector = LabelSelector.of(labels);
        return this;
    }

    /** A count such as {@code 2}, or a percentage such as {@code 50%}. */
    public BudgetSpec minAvailable(String amount) {
        minAvailable = IntOrPercent.parse(amount);
        maxUnavailable = null;
        return this;
    }

    public BudgetSpec maxUnavailable(String amount) {
        maxUnavailable = IntOrPercent.parse(amount);
        minAvailable = null;
        return this;
    }

    /** Sets {@code unhealthyPodEvictionPolicy: AlwaysAllow}. */
    public BudgetSpec alwaysEvictingUnhealthyPods() {
        alwaysEvictsUnhealthy = true;
        return this;
    }

    public DisruptionBudget toBudget() {
        return new DisruptionBudget(
                namespace, name, selector, minAvailable, maxUnavailable, alwaysEvictsUnhealthy, 0, 0, 0, null);
    }
}
