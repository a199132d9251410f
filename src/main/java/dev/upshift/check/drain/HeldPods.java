package dev.upshift.check.drain;

import dev.upshift.check.Evidence;
import dev.upshift.check.Roll;
import dev.upshift.model.Severity;
import dev.upshift.model.kube.DisruptionBudget;
import dev.upshift.policy.Budgets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The pods of a roll that exactly one budget covers, by that budget. */
final class HeldPods {
    private HeldPods() {}

    static Map<DisruptionBudget, List<String>> of(Roll roll, Evidence evidence) {
        Map<DisruptionBudget, List<String>> held = new LinkedHashMap<>();
        evidence.evictedBy(roll).forEach(pod -> {
            List<DisruptionBudget> budgets = evidence.budgetsOf(pod);
            if (budgets.size() == 1 && (pod.ready() || !budgets.get(0).alwaysEvictsUnhealthy())) {
                held.computeIfAbsent(budgets.get(0), unused -> new ArrayList<>())
                        .add(pod.name());
            }
        });
        return held;
    }

    static boolean neverAllows(DisruptionBudget budget) {
        return budget.disruptionsAllowed() == 0
                && budget.expectedPods() > 0
                && Budgets.structuralRoom(budget, budget.expectedPods()) == 0;
    }

    /** A forced roll deletes what a budget holds back, so nothing about budgets stops it. */
    static Severity severity(Roll roll) {
        return roll.consented() ? Severity.WARNING : Severity.BLOCKER;
    }
}
