package dev.upshift.check.drain;

import dev.upshift.check.Evidence;
import dev.upshift.check.NodeReplacement;
import dev.upshift.model.Severity;
import dev.upshift.model.Words;
import dev.upshift.model.kube.DisruptionBudget;
import dev.upshift.model.kube.Pod;
import dev.upshift.policy.scheduling.OperatedPods;
import dev.upshift.policy.scheduling.PdbMath;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The pods of a node set that one PDB, and no other, keeps from being evicted now. */
record HeldPods(DisruptionBudget budget, List<Pod> pods) {

    /** What it takes for the PDB to allow an eviction. */
    enum Hold {
        /** Its other pods must turn Ready. */
        UNTIL_HEALTHY,
        /** A cordon or an eviction must tell the operator to move the pod. */
        UNTIL_OPERATOR_ACTS,
        FOR_GOOD
    }

    static Stream<HeldPods> of(NodeReplacement update, Evidence evidence) {
        Map<DisruptionBudget, List<Pod>> held = new LinkedHashMap<>();
        evidence.evictedBy(update).forEach(pod -> {
            List<DisruptionBudget> budgets = evidence.budgetsOf(pod);
            if (budgets.size() == 1 && holds(budgets.get(0), pod)) {
                held.computeIfAbsent(budgets.get(0), unused -> new ArrayList<>())
                        .add(pod);
            }
        });
        return held.entrySet().stream().map(entry -> new HeldPods(entry.getKey(), entry.getValue()));
    }

    static Stream<HeldPods> of(NodeReplacement update, Evidence evidence, Hold hold) {
        return of(update, evidence).filter(held -> held.hold(evidence) == hold);
    }

    private static boolean holds(DisruptionBudget budget, Pod pod) {
        return budget.disruptionsAllowed() == 0
                && (pod.ready() || !(budget.alwaysEvictsUnhealthy() || PdbMath.isMet(budget)));
    }

    Hold hold(Evidence evidence) {
        OperatedPods operated = evidence.operated();
        Pod pod = first();
        if (isUncomputable()) {
            return Hold.FOR_GOOD;
        }
        if (budget.expectedPods() == 0
                || PdbMath.structuralRoom(budget, budget.expectedPods()) > 0
                || operated.movesWhenHealthy(pod)) {
            return Hold.UNTIL_HEALTHY;
        }
        if (operated.canSwitchOver(pod) && operated.peersOf(pod).stream().noneMatch(Pod::isServing)) {
            return Hold.UNTIL_HEALTHY;
        }
        return pods.stream().allMatch(one -> operated.movesOnCordon(one) || operated.movesOnEviction(one))
                ? Hold.UNTIL_OPERATOR_ACTS
                : Hold.FOR_GOOD;
    }

    boolean isUncomputable() {
        return PdbMath.isUncomputable(budget, first());
    }

    Pod first() {
        return pods.get(0);
    }

    String names() {
        return Words.some(pods.stream().map(Pod::name).toList());
    }

    /** A forced node group update deletes the pods that a PDB protects, so no PDB blocks it. */
    static Severity severity(NodeReplacement update) {
        return update.isForced() ? Severity.WARNING : Severity.BLOCKER;
    }

    /** Karpenter does the same once a NodePool's {@code terminationGracePeriod} is over. */
    static Severity severity(NodeReplacement update, Evidence evidence) {
        return evidence.terminationGracePeriodOf(update.nodes()).isPresent() ? Severity.WARNING : severity(update);
    }
}
