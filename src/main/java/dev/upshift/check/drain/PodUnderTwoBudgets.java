package dev.upshift.check.drain;

import static java.util.stream.Collectors.joining;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.RuleBook;
import dev.upshift.catalog.Subject;
import dev.upshift.check.Evidence;
import dev.upshift.check.NodeReplacement;
import dev.upshift.check.Rule;
import dev.upshift.check.Situation;
import dev.upshift.model.Finding;
import dev.upshift.model.Severity;
import dev.upshift.model.kube.DisruptionBudget;
import dev.upshift.model.kube.Pod;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds pods that several PDBs cover. The API server refuses to evict them, regardless of what the PDBs allow. */
@AutoService(Explained.class)
public final class PodUnderTwoBudgets implements Rule {
    private static final String ID = "pod-under-two-budgets";

    @Override
    public List<RuleBook.Entry> explanations() {
        return List.of(Subject.DRAINING.rule(
                ID,
                "The API server refuses to evict a pod that more than one PodDisruptionBudget (PDB) covers, regardless of what the PDBs allow.",
                "Narrow the selectors so that only one PDB covers the pod."));
    }

    @Override
    public Set<Situation> waivedIn() {
        return Set.of(Situation.OFFLINE_ROLL);
    }

    @Override
    public Stream<Finding> beforeRoll(NodeReplacement roll, Evidence evidence) {
        Severity severity = HeldPods.severity(roll, evidence);
        return evidence.evictedBy(roll).flatMap(pod -> judge(pod, evidence.budgetsOf(pod), roll, severity).stream());
    }

    private static Optional<Finding> judge(
            Pod pod, List<DisruptionBudget> budgets, NodeReplacement roll, Severity severity) {
        if (budgets.size() < 2) {
            return Optional.empty();
        }
        String names = budgets.stream().map(DisruptionBudget::name).collect(joining(", "));
        return Optional.of(Finding.of(ID, severity)
                .about(pod.workload())
                .at(roll.to())
                .keyedBy(roll.nodes().toString())
                .saying(
                        "%s on %s is covered by several PDBs (%s), so it can never be evicted."
                                .formatted(pod.ref(), roll.nodes(), names),
                        "Narrow the selectors so that one PDB covers the pod."));
    }
}
