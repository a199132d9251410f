package dev.upshift.check.drain;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.RuleBook;
import dev.upshift.catalog.Subject;
import dev.upshift.check.Evidence;
import dev.upshift.check.NodeReplacement;
import dev.upshift.check.Rule;
import dev.upshift.check.Situation;
import dev.upshift.model.Finding;
import dev.upshift.model.kube.DisruptionBudget;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

@AutoService(Explained.class)
public final class BudgetNoRoom implements Rule {
    private static final String ID = "budget-no-room";

    @Override
    public List<RuleBook.Entry> explanations() {
        return List.of(Subject.DRAINING.rule(
                ID,
                "The PodDisruptionBudget (PDB) currently allows no eviction. A gate waits until it allows one.",
                "Fix the PDB's pods that are not Ready."));
    }

    @Override
    public Set<Situation> waivedIn() {
        return Set.of(Situation.OFFLINE_ROLL);
    }

    @Override
    public Stream<Finding> beforeRoll(NodeReplacement roll, Evidence evidence) {
        return HeldPods.of(roll, evidence, HeldPods.Hold.UNTIL_HEALTHY).map(held -> judge(held, roll, evidence));
    }

    private static Finding judge(HeldPods held, NodeReplacement roll, Evidence evidence) {
        DisruptionBudget budget = held.budget();
        String state = evidence.operated().canSwitchOver(held.first())
                ? "no replica is Ready to take over"
                : "%d of %d pods are healthy".formatted(budget.currentHealthy(), budget.expectedPods());
        return Finding.of(ID, HeldPods.severity(roll, evidence))
                .about(budget.ref())
                .keyedBy(roll.nodes().toString())
                .mayPass()
                .saying(
                        "%s allows no eviction at the moment (%s), and blocks the eviction of %s on %s."
                                .formatted(budget.ref(), state, held.names(), roll.nodes()),
                        evidence.operated()
                                .operatorOf(held.first())
                                .map(operator -> "Restore the application's health, and leave the PDB as it is. "
                                        + operator.how())
                                .orElse("Fix the PDB's pods that are not Ready."));
    }
}
