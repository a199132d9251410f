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
import dev.upshift.model.Words;
import dev.upshift.model.kube.DisruptionBudget;
import dev.upshift.model.kube.Pod;
import dev.upshift.policy.scheduling.Selectors;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds PDBs that unhealthy pods exhaust. By default, a pod that is not Ready can be evicted only while its PDB is met.
 */
@AutoService(Explained.class)
public final class CrashingPodHoldsBudget implements Rule {
    private static final String ID = "crashing-pod-holds-budget";
    private static final Set<String> LASTING =
            Set.of("CrashLoopBackOff", "ImagePullBackOff", "CreateContainerConfigError");

    @Override
    public List<RuleBook.Entry> explanations() {
        return List.of(Subject.DRAINING.rule(
                ID,
                "Pods that never become Ready use up the disruptions that the PodDisruptionBudget (PDB) allows. By default, those pods cannot be evicted either.",
                "Fix the pods, or set unhealthyPodEvictionPolicy: AlwaysAllow in the PDB."));
    }

    @Override
    public Set<Situation> waivedIn() {
        return Set.of(Situation.OFFLINE_ROLL);
    }

    @Override
    public Stream<Finding> beforeRoll(NodeReplacement roll, Evidence evidence) {
        return HeldPods.of(roll, evidence, HeldPods.Hold.UNTIL_HEALTHY)
                .map(HeldPods::budget)
                .flatMap(budget -> judge(budget, roll, evidence).stream());
    }

    private static Optional<Finding> judge(DisruptionBudget budget, NodeReplacement roll, Evidence evidence) {
        List<Pod> crashing = evidence.snapshot().kubernetes().pods().stream()
                .filter(pod -> pod.isActive()
                        && pod.waitingReason() != null
                        && LASTING.contains(pod.waitingReason())
                        && Selectors.covers(budget, pod))
                .toList();
        if (crashing.isEmpty()) {
            return Optional.empty();
        }
        Finding.Builder finding =
                Finding.of(ID, HeldPods.severity(roll, evidence)).about(budget.ref());
        if (evidence.wasHealthy(crashing.get(0).controllerOrSelf())) {
            finding.mayPass();
        }
        return Optional.of(
                finding.saying(
                        "%s allows no eviction because of %s (%s), and blocks the drain of %s."
                                .formatted(
                                        budget.ref(),
                                        Words.some(
                                                crashing.stream().map(Pod::name).toList()),
                                        crashing.get(0).waitingReason(),
                                        roll.nodes()),
                        "Fix those pods. With unhealthyPodEvictionPolicy: AlwaysAllow in the PDB, at least the unhealthy pods could be evicted."));
    }
}
