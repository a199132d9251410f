package dev.upshift.check.drain;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.Subject;
import dev.upshift.check.Evidence;
import dev.upshift.check.NodeReplacement;
import dev.upshift.check.Rule;
import dev.upshift.model.Finding;
import dev.upshift.model.RuleId;
import dev.upshift.model.Words;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.DisruptionBudget;
import dev.upshift.model.kube.Pod;
import dev.upshift.policy.scheduling.Selectors;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds PDBs that allow no eviction until more of their pods are Ready. */
@AutoService(Explained.class)
public final class BudgetNoRoom extends Rule {
    private static final Set<String> LASTING =
            Set.of("CrashLoopBackOff", "ImagePullBackOff", "CreateContainerConfigError");

    public BudgetNoRoom() {
        super(
                waivedIn(Situation.EMPTY_NODEGROUP),
                Subject.DRAINING.rule(
                        RuleId.BUDGET_NO_ROOM,
                        "The PodDisruptionBudget (PDB) currently allows no eviction. A gate waits until it allows one.",
                        "Fix the PDB's pods that are not Ready."),
                Subject.DRAINING.rule(
                        RuleId.CRASHING_POD_HOLDS_BUDGET,
                        "Pods that never become Ready use up the disruptions that the PodDisruptionBudget (PDB) allows. By default, those pods cannot be evicted either.",
                        "Fix the pods, or set unhealthyPodEvictionPolicy: AlwaysAllow in the PDB."));
    }

    @Override
    public Stream<Finding> beforeReplacement(NodeReplacement update, Evidence evidence) {
        List<HeldPods> waiting =
                HeldPods.of(update, evidence, HeldPods.Hold.UNTIL_HEALTHY).toList();
        return Stream.concat(
                waiting.stream().map(held -> judge(held, update, evidence)),
                waiting.stream().flatMap(held -> crashing(held.budget(), update, evidence).stream()));
    }

    private static Finding judge(HeldPods held, NodeReplacement update, Evidence evidence) {
        DisruptionBudget budget = held.budget();
        String state = evidence.operated().canSwitchOver(held.first())
                ? "no replica is Ready to take over"
                : "%d of %d pods are healthy".formatted(budget.currentHealthy(), budget.expectedPods());
        String fix = evidence.operated()
                .operatorOf(held.first())
                .map(operator -> "Restore the application's health, and leave the PDB as it is. " + operator.how())
                .orElse("Fix the PDB's pods that are not Ready.");
        return Finding.of(RuleId.BUDGET_NO_ROOM, HeldPods.severity(update, evidence))
                .about(budget.ref())
                .keyedBy(update.nodes().toString())
                .mayPass()
                .saying(
                        "%s allows no eviction at the moment (%s), and blocks the eviction of %s on %s."
                                .formatted(budget.ref(), state, held.names(), update.nodes()),
                        fix);
    }

    /** By default, a pod that is not Ready can be evicted only while its PDB is met. */
    private static Optional<Finding> crashing(DisruptionBudget budget, NodeReplacement update, Evidence evidence) {
        List<Pod> crashing = evidence.podsIn(budget.namespace()).stream()
                .filter(pod -> pod.waitingReason() != null
                        && LASTING.contains(pod.waitingReason())
                        && Selectors.covers(budget, pod))
                .toList();
        if (crashing.isEmpty()) {
            return Optional.empty();
        }
        Finding.Builder finding = Finding.of(RuleId.CRASHING_POD_HOLDS_BUDGET, HeldPods.severity(update, evidence))
                .about(budget.ref());
        if (evidence.wasHealthy(crashing.get(0).controllerOrSelf())) {
            finding.mayPass();
        }
        String names = Words.some(crashing.stream().map(Pod::name).toList());
        return Optional.of(
                finding.saying(
                        "%s allows no eviction because of %s (%s), and blocks the drain of %s."
                                .formatted(budget.ref(), names, crashing.get(0).waitingReason(), update.nodes()),
                        "Fix those pods. With unhealthyPodEvictionPolicy: AlwaysAllow in the PDB, at least the unhealthy pods could be evicted."));
    }

    @Override
    public Finding inRollback(Finding finding, NodeReplacement update, Evidence evidence) {
        if (update.isForced()) {
            return finding.withFix("Nothing: as you asked, EKS deletes the pods that the PDB protects.");
        }
        if (update.nodes().compute() != Compute.MANAGED || update.isManual()) {
            // Whoever replaces these nodes honors the PDB, and Upshift has no flag that overrides it for them.
            return finding.softened()
                    .withFix("These nodes cannot be drained until the PDB allows it. If the pods cannot recover on"
                            + " them, relax the PDB until the rollback is over.");
        }
        return finding.withFix(("If the pods cannot recover before the rollback, plan it with --force-nodegroup %s. EKS"
                        + " then deletes the pods that any PDB protects on that node group, including database pods."
                        + " Or relax this PDB until the rollback is over.")
                .formatted(update.nodes().name()));
    }
}
