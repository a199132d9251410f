package dev.upshift.policy.scheduling;

import dev.upshift.model.kube.DisruptionBudget;
import dev.upshift.model.kube.Workload;
import java.util.List;

/**
 * Determines the disruption that restarting a workload causes. A rollout ignores PDBs, so Upshift has to check them.
 */
public final class Restarts {
    private Restarts() {}

    /** Whether a change of the pod template replaces every pod. */
    public static boolean replacesPods(Workload workload) {
        return !workload.rollout().paused() && workload.rollout().style() != Workload.Style.MANUAL;
    }

    public static boolean deletesEmptyDir(Workload workload) {
        return !workload.template().emptyDirs().isEmpty();
    }

    /** The PDBs that allow fewer unavailable pods than the rollout takes down. */
    public static List<DisruptionBudget> exceededBudgets(Workload workload, List<DisruptionBudget> budgets) {
        int down = podsDownAtOnce(workload);
        int replicas = workload.replicas().desired();
        return budgets.stream()
                .filter(budget -> Selectors.covers(budget, workload))
                .filter(budget -> down > PdbMath.structuralRoom(budget, Math.max(budget.expectedPods(), replicas)))
                .toList();
    }

    public static int podsDownAtOnce(Workload workload) {
        int replicas = workload.replicas().desired();
        Workload.Rollout rollout = workload.rollout();
        if (rollout.style() == Workload.Style.RECREATE) {
            return replicas;
        }
        int unavailable = rollout.maxUnavailable().roundedDown(replicas);
        boolean surges = workload.kind() == Workload.Kind.DEPLOYMENT
                && rollout.maxSurge().roundedUp(replicas) > 0;
        // With no room on either side Kubernetes takes one pod down, or the rollout could never move.
        return Math.min(replicas, surges ? unavailable : Math.max(1, unavailable));
    }
}
