package dev.upshift.check.drain;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.Operators;
import dev.upshift.catalog.Subject;
import dev.upshift.check.Evidence;
import dev.upshift.check.NodeReplacement;
import dev.upshift.check.Rule;
import dev.upshift.model.Finding;
import dev.upshift.model.RuleId;
import dev.upshift.model.Severity;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.DisruptionBudget;
import dev.upshift.model.kube.Pod;
import dev.upshift.policy.scheduling.OperatedPods;
import java.util.stream.Stream;

/** Finds PDBs that block an eviction for good: by their own limits, or because several cover one pod. */
@AutoService(Explained.class)
public final class BudgetNeverAllows extends Rule {

    public BudgetNeverAllows() {
        super(
                waivedIn(Situation.EMPTY_NODEGROUP),
                Subject.DRAINING.rule(
                        RuleId.BUDGET_NEVER_ALLOWS,
                        "The PodDisruptionBudget (PDB) allows no eviction even when all its pods are healthy, or Kubernetes cannot compute it, and no operator will relax it. The drain fails after 15 minutes.",
                        "Add a replica, or allow one pod to be unavailable. Change an operator's PDB through the operator's own resource. For stateless pods, --force-nodegroup makes EKS delete them instead."),
                Subject.DRAINING.rule(
                        RuleId.POD_UNDER_TWO_BUDGETS,
                        "The API server refuses to evict a pod that more than one PodDisruptionBudget (PDB) covers, regardless of what the PDBs allow.",
                        "Narrow the selectors so that only one PDB covers the pod."));
    }

    @Override
    public Stream<Finding> beforeReplacement(NodeReplacement update, Evidence evidence) {
        return Stream.concat(
                HeldPods.of(update, evidence, HeldPods.Hold.FOR_GOOD).map(held -> judge(held, update, evidence)),
                evidence.evictedBy(update)
                        .filter(pod -> evidence.budgetsOf(pod).size() > 1)
                        .map(pod -> underSeveral(pod, update, evidence)));
    }

    private static Finding judge(HeldPods held, NodeReplacement update, Evidence evidence) {
        boolean isWaitedFor =
                update.isOwnDrain() && held.pods().stream().allMatch(evidence.operated()::runsToCompletion);
        String forced = evidence.terminationGracePeriodOf(update.nodes())
                .map(period -> " Karpenter deletes them after " + period + ".")
                .orElse("");
        return Finding.of(
                        RuleId.BUDGET_NEVER_ALLOWS,
                        isWaitedFor ? Severity.WARNING : HeldPods.severity(update, evidence))
                .about(held.budget().ref())
                .at(update.to())
                .keyedBy(update.nodes().toString())
                .saying(
                        "%s can never allow an eviction (%s), and blocks the eviction of %s on %s.%s"
                                .formatted(held.budget().ref(), cause(held), held.names(), update.nodes(), forced),
                        fix(held, update, evidence));
    }

    private static String cause(HeldPods held) {
        DisruptionBudget budget = held.budget();
        if (budget.minAvailable() == null && budget.maxUnavailable() == null) {
            return "it has neither minAvailable nor maxUnavailable";
        }
        if (held.isUncomputable()) {
            return "Kubernetes cannot compute it: "
                    + requireNonNullElse(budget.syncFailure(), held.first().workload() + " has no scale subresource");
        }
        return budget.maxUnavailable() == null
                ? "minAvailable " + budget.minAvailable() + " of " + budget.expectedPods() + " pods"
                : "maxUnavailable " + budget.maxUnavailable();
    }

    private static String fix(HeldPods held, NodeReplacement update, Evidence evidence) {
        if (held.isUncomputable()) {
            return "Give the PDB an integer minAvailable that is below the number of its pods, or delete it.";
        }
        return evidence.operated()
                .operatorOf(held.first())
                .map(Operators.Operator::fix)
                .orElseGet(() -> "Add a replica, or let the PDB allow one pod to be unavailable."
                        + (mayAdviseForce(held, update, evidence)
                                ? " To delete the pods regardless of the PDB, plan with --force-nodegroup "
                                        + update.nodes().name() + "."
                                : ""));
    }

    /** Force overrides every PDB of the node group, so also those that protect a database there. */
    private static boolean mayAdviseForce(HeldPods held, NodeReplacement update, Evidence evidence) {
        OperatedPods operated = evidence.operated();
        return update.nodes().compute() == Compute.MANAGED
                && !update.isManual()
                && !update.isOwnDrain()
                && !update.isForced()
                && held.pods().stream().allMatch(pod -> pod.spec().claims().isEmpty())
                && evidence.evictedBy(update)
                        .noneMatch(pod -> operated.operatorOf(pod).isPresent() && !operated.runsToCompletion(pod));
    }

    /** The API server refuses to evict such a pod, regardless of what the PDBs allow. */
    private static Finding underSeveral(Pod pod, NodeReplacement update, Evidence evidence) {
        String names =
                evidence.budgetsOf(pod).stream().map(DisruptionBudget::name).collect(joining(", "));
        return Finding.of(RuleId.POD_UNDER_TWO_BUDGETS, HeldPods.severity(update, evidence))
                .about(pod.workload())
                .at(update.to())
                .keyedBy(update.nodes().toString())
                .saying(
                        "%s on %s is covered by several PDBs (%s), so it can never be evicted."
                                .formatted(pod.ref(), update.nodes(), names),
                        "Narrow the selectors so that one PDB covers the pod.");
    }
}
