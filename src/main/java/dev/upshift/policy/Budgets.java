package dev.upshift.policy;

import dev.upshift.model.kube.Amount;
import dev.upshift.model.kube.DisruptionBudget;

/** The arithmetic of PodDisruptionBudgets. */
public final class Budgets {
    private Budgets() {}

    /** How many of its pods the budget would let go if all were healthy. Both kinds of percentage round up. */
    public static int structuralRoom(DisruptionBudget budget, int replicas) {
        Amount maxUnavailable = budget.maxUnavailable();
        if (maxUnavailable != null) {
            return Math.min(replicas, maxUnavailable.roundedUp(replicas));
        }
        Amount minAvailable = budget.minAvailable();
        return minAvailable == null ? replicas : Math.max(0, replicas - minAvailable.roundedUp(replicas));
    }
}
