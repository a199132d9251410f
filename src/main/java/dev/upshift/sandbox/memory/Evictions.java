package dev.upshift.sandbox.memory;

import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.kube.DisruptionBudget;
import dev.upshift.model.kube.IntOrPercent;
import dev.upshift.model.kube.Pod;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Simulates PodDisruptionBudgets and the Eviction API. */
record Evictions(Store store, Controllers controllers) {

    private record Tally(int expected, int healthy, int wanted) {
        int allowed() {
            return expected == 0 ? 0 : Math.max(0, healthy - wanted);
        }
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

    /** Asks for the pod's eviction, and gives the reason if it is refused. Admission webhooks come before PDBs. */
    Optional<String> evict(StoredPod stored) {
        Optional<String> refusal =
                new OperatorModel(store).interceptEviction(stored).or(() -> refusal(stored.pod()));
        if (refusal.isEmpty()) {
            store.terminate(stored);
        }
        return refusal;
    }

    /** Why its PDBs do not let the pod be evicted now, if they do not. */
    Optional<String> refusal(Pod pod) {
        if (pod.phase() != Pod.Phase.RUNNING || pod.terminating()) {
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
        IntOrPercent minAvailable = budget.minAvailable();
        boolean needsScale = minAvailable == null || minAvailable.percent();
        List<StoredPod> selected = store.pods.under(budget);
        for (StoredPod stored : selected) {
            Pod pod = stored.pod();
            healthy += pod.ready() && pod.isActive() ? 1 : 0;

            if (counted.contains(pod.controller())) {
                continue;
            }
            StoredWorkload owner = store.workloadOf(pod).orElse(null);
            if (owner == null) {
                // Where the scale counts, a pod without a controller is left out.
                expected += pod.isActive() && !(needsScale && pod.controller() == null) ? 1 : 0;
            } else {
                counted.add(owner.workload().ref());
                expected += controllers.desired(owner);
            }
        }
        return !needsScale || hasScale(budget, selected)
                ? new Tally(expected, healthy, wanted(budget, expected))
                : new Tally(0, healthy, 0);
    }

    /**
     * Without a scale subresource, the disruption controller allows no disruptions. It does the same for a PDB that
     * sets no amount.
     */
    private static boolean hasScale(DisruptionBudget budget, List<StoredPod> selected) {
        return (budget.minAvailable() != null || budget.maxUnavailable() != null)
                && budget.syncFailure() == null
                && selected.stream()
                        .map(StoredPod::pod)
                        .noneMatch(
                                pod -> pod.isControlledBy(ObjectKind.JOB) || pod.isControlledBy(ObjectKind.DAEMON_SET));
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
