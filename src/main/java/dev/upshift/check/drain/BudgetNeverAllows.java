package dev.upshift.check.drain;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.RuleBook;
import dev.upshift.catalog.Subject;
import dev.upshift.check.Evidence;
import dev.upshift.check.Phrases;
import dev.upshift.check.Roll;
import dev.upshift.check.Rule;
import dev.upshift.check.Situation;
import dev.upshift.model.Finding;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.DisruptionBudget;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

@AutoService(Explained.class)
public final class BudgetNeverAllows implements Rule {
    private static final String ID = "budget-never-allows";

    @Override
    public List<RuleBook.Entry> explanations() {
        return List.of(Subject.DRAINING.rule(
                ID,
                "The budget allows no eviction even when all its pods are healthy, so the drain fails"
                        + " after 15 minutes.",
                "Add a replica, or let one pod be unavailable. --force-nodegroup has EKS delete the pods"
                        + " instead."));
    }

    @Override
    public Set<Situation> waivedIn() {
        return Set.of(Situation.OFFLINE_ROLL);
    }

    @Override
    public Stream<Finding> beforeRoll(Roll roll, Evidence evidence) {
        return HeldPods.of(roll, evidence).entrySet().stream()
                .filter(held -> HeldPods.neverAllows(held.getKey()))
                .map(held -> judge(held.getKey(), held.getValue(), roll));
    }

    private static Finding judge(DisruptionBudget budget, List<String> pods, Roll roll) {
        String terms = budget.maxUnavailable() == null
                ? "minAvailable " + budget.minAvailable() + " of " + budget.expectedPods() + " pods"
                : "maxUnavailable " + budget.maxUnavailable();
        String force = roll.nodes().compute() == Compute.MANAGED
                        && !roll.handedOff()
                        && !roll.byOurDrain()
                        && !roll.consented()
                ? " To have the pods deleted in spite of it, plan with --force-nodegroup "
                        + roll.nodes().name() + "."
                : "";
        return Finding.of(ID, HeldPods.severity(roll))
                .about(budget.ref())
                .at(roll.to())
                .keyedBy(roll.nodes().toString())
                .saying(
                        "%s can never allow an eviction (%s), and holds %s on %s."
                                .formatted(budget.ref(), terms, Phrases.some(pods), roll.nodes()),
                        "Add a replica, or let the budget allow one pod to be unavailable." + force);
    }
}
