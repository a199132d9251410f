package dev.upshift.sandbox.memory;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.kube.DisruptionBudget;
import dev.upshift.model.kube.Pod;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Disruption budgets, and the API server's answer to an eviction. */
final class Evictions {
    private final Store store;
    private final Controllers controllers;

    private record Tally(int expected, int healthy, int wanted) {
        int allowed() {
            return expected == 0 ? 0 : Math.max(0, healthy - wanted);
        }
    }

    Evictions(Store store, Controllers controllers) {
        this.store = store;
        this.controllers = controllers;
    }

    DisruptionBudget withStatus(DisruptionBudget budget) {
        Tally tally = tally(budget);
        return new DisruptionBudget(
                budget.namespace(),
                budget.name(),
                budget.selector(),
                budget.minAvailable(),
                budget.maxUnavailable(),
                budget.alwaysEvictsUnhealthy(),
                tally.expected(),
                tally.healthy(),
                tally.allowed(),
                budget.syncFailure());
    }

    /** Why the pod may not be evicted now, if it may not. */
    Optional<String> refusal(Pod pod) {
        if (pod.phase() != Pod.Phase.RUNNING) {
            return Optional.empty();
        }
        List<DisruptionBudget> budgets = store.budgets.of(pod);
        if (budgets.size() > 1) {
            return Optional.of("more than one PodDisruptionBudget selects it");
        }
        return budgets.stream()
                .filter(budget -> !lets(budget, pod))
                .map(budget -> budget.ref() + " allows no disruption")
                .findFirst();
    }

    private boolean lets(DisruptionBudget budget, Pod pod) {
        Tally tally = tally(budget);
        boolean met = tally.healthy() >= tally.wanted() && tally.wanted() > 0;
        return tally.allowed() > 0 || (!pod.ready() && (budget.alwaysEvictsUnhealthy() || met));
    }

    private Tally tally(DisruptionBudget budget) {
        Set<ObjectRef> counted = new HashSet<>();
        int expected = 0;
        int healthy = 0;
        for (StoredPod stored : store.pods.under(budget)) {
            Pod pod = stored.pod();
            healthy += pod.ready() && pod.isActive() ? 1 : 0;
            if (counted.contains(pod.controller())) {
                continue;
            }
            StoredWorkload owner = store.workloadOf(pod).orElse(null);
            if (owner == null) {
                expected += pod.isActive() ? 1 : 0;
            } else {
                counted.add(owner.workload().ref());
                expected += controllers.desired(owner);
            }
        }
        return new Tally(expected, healthy, wanted(budget, expected));
    }

    private static int wanted(DisruptionBudget budget, int expected) {
        if (budget.minAvailable() != null) {
            return budget.minAvailable().roundedUp(expected);
        }
        return budget.maxUnavailable() == null
                ? 0
                : Math.max(0, expected - budget.maxUnavailable().roundedUp(expected));
    }
}
