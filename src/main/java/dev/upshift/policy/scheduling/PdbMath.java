package dev.upshift.policy.scheduling;

import dev.upshift.model.ObjectKind;
import dev.upshift.model.kube.DisruptionBudget;
import dev.upshift.model.kube.IntOrPercent;
import dev.upshift.model.kube.Pod;
import java.util.stream.Stream;

/** The arithmetic of PodDisruptionBudgets. */
public final class PdbMath {
    private PdbMath() {}

    /** Whether as many pods are healthy as the PDB asks for, so that one that is not Ready can be evicted. */
    public static boolean isMet(DisruptionBudget budget) {
        int desired = budget.maxUnavailable() == null && budget.minAvailable() != null
                ? budget.minAvailable().roundedUp(budget.expectedPods())
                : budget.expectedPods() - structuralRoom(budget, budget.expectedPods());
        return desired > 0 && budget.currentHealthy() >= desired;
    }

    /**
     * Whether Kubernetes can never compute the PDB's status, which then allows no eviction. Anything but an integer
     * {@code minAvailable} needs the scale of the pods' controller.
     */
    public static boolean isUncomputable(DisruptionBudget budget, Pod selected) {
        if (budget.disruptionsAllowed() > 0) {
            return false;
        }
        IntOrPercent minAvailable = budget.minAvailable();
        boolean isEmpty = minAvailable == null && budget.maxUnavailable() == null;
        boolean needsScale = minAvailable == null || minAvailable.percent();
        boolean hasScale = Stream.of(
                        ObjectKind.DEPLOYMENT,
                        ObjectKind.STATEFUL_SET,
                        ObjectKind.REPLICA_SET,
                        ObjectKind.REPLICATION_CONTROLLER)
                .anyMatch(selected::isControlledBy);
        return isEmpty || (needsScale && (budget.syncFailure() != null || (budget.expectedPods() == 0 && !hasScale)));
    }

    /** How many evictions the PDB would allow if all its pods were healthy. Both kinds of percentage round up. */
    public static int structuralRoom(DisruptionBudget budget, int replicas) {
        IntOrPercent maxUnavailable = budget.maxUnavailable();
        if (maxUnavailable != null) {
            return Math.min(replicas, maxUnavailable.roundedUp(replicas));
        }
        IntOrPercent minAvailable = budget.minAvailable();
        return minAvailable == null ? replicas : Math.max(0, replicas - minAvailable.roundedUp(replicas));
    }
}
