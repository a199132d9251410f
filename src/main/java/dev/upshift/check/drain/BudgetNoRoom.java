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
                ID, "The budget allows no eviction just now. A gate waits for it.", "Get its other pods ready."));
    }

    @Override
    public Set<Situation> waivedIn() {
        return Set.of(Situation.OFFLINE_ROLL);
    }

    @Override
    public Stream<Finding> beforeRoll(Roll roll, Evidence evidence) {
        return HeldPods.of(roll, evidence).entrySet().stream()
                .filter(held -> held.getKey().disruptionsAllowed() == 0 && !HeldPods.neverAllows(held.getKey()))
                .map(held -> judge(held.getKey(), held.getValue(), roll));
    }

    private static Finding judge(DisruptionBudget budget, List<String> pods, Roll roll) {
        return Finding.of(ID, HeldPods.severity(roll))
                .about(budget.ref())
                .keyedBy(roll.nodes().toString())
                .mayPass()
                .saying(
                        "%s allows no eviction just now (%d of %d pods are healthy), and holds %s on %s."
                                .formatted(
                                        budget.ref(),
                                        budget.currentHealthy(),
                                        budget.expectedPods(),
                                        Phrases.some(pods),
                                        roll.nodes()),
                        "Get its other pods ready.");
    }
}
