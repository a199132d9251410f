package dev.upshift.model.kube;

import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import org.jspecify.annotations.Nullable;

/**
 * A PodDisruptionBudget.
 *
 * @param selector missing selects no pod; empty selects every pod of the namespace
 * @param alwaysEvictsUnhealthy {@code unhealthyPodEvictionPolicy} is {@code AlwaysAllow}
 * @param syncFailure why Kubernetes could not compute its status, if it could not
 */
public record DisruptionBudget(
        String namespace,
        String name,
        @Nullable LabelSelector selector,
        @Nullable IntOrPercent minAvailable,
        @Nullable IntOrPercent maxUnavailable,
        boolean alwaysEvictsUnhealthy,
        int expectedPods,
        int currentHealthy,
        int disruptionsAllowed,
        @Nullable String syncFailure) {

    public ObjectRef ref() {
        return ObjectKind.POD_DISRUPTION_BUDGET.named(namespace, name);
    }
}
