package dev.upshift.check.drain;

import static java.util.Objects.requireNonNullElse;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.Operators;
import dev.upshift.catalog.RuleBook;
import dev.upshift.catalog.Subject;
import dev.upshift.check.Evidence;
import dev.upshift.check.NodeReplacement;
import dev.upshift.check.Rule;
import dev.upshift.check.Situation;
import dev.upshift.model.Finding;
import dev.upshift.model.Severity;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.DisruptionBudget;
import dev.upshift.policy.scheduling.OperatedPods;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

@AutoService(Explained.class)
public final class BudgetNeverAllows implements Rule {
    static final String ID = "budget-never-allows";

    @Override
    public List<RuleBook.Entry> explanations() {
        return List.of(
                Subject.DRAINING.rule(
                        ID,
                        "The PodDisruptionBudget (PDB) allows no eviction even when all its pods are healthy, or Kubernetes cannot compute it, and no operator will relax it. The drain fails after 15 minutes.",
                        "Add a replica, or allow one pod to be unavailable. Change an operator's PDB through the operator's own resource. For stateless pods, --force-nodegroup makes EKS delete them instead."));
    }

    @Override
    public Set<Situation> waivedIn() {
        return Set.of(Situation.OFFLINE_ROLL);
    }

    @Override
    public Stream<Finding> beforeRoll(NodeReplacement roll, Evidence evidence) {
        return HeldPods.of(roll, evidence, HeldPods.Hold.FOR_GOOD).map(held -> judge(held, roll, evidence));
    }

    private static Finding judge(HeldPods held, NodeReplacement roll, Evidence evidence) {
        boolean isWaitedFor = roll.byOurDrain() && held.pods().stream().allMatch(evidence.operated()::runsToCompletion);
        String forced = evidence.terminationGracePeriodOf(roll.nodes())
                .map(period -> " Karpenter deletes them after " + period + ".")
                .orElse("");
        return Finding.of(ID, isWaitedFor ? Severity.WARNING : HeldPods.severity(roll, evidence))
                .about(held.budget().ref())
                .at(roll.to())
                .keyedBy(roll.nodes().toString())
                .saying(
                        "%s can never allow an eviction (%s), and blocks the eviction of %s on %s.%s"
                                .formatted(held.budget().ref(), cause(held), held.names(), roll.nodes(), forced),
                        fix(held, roll, evidence));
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

    private static String fix(HeldPods held, NodeReplacement roll, Evidence evidence) {
        if (held.isUncomputable()) {
            return "Give the PDB an integer minAvailable that is below the number of its pods, or delete it.";
        }
        return evidence.operated()
                .operatorOf(held.first())
                .map(Operators.Operator::fix)
                .orElseGet(() -> "Add a replica, or let the PDB allow one pod to be unavailable."
                        + (mayAdviseForce(held, roll, evidence)
                                ? " To delete the pods regardless of the PDB, plan with --force-nodegroup "
                                        + roll.nodes().name() + "."
                                : ""));
    }

    /** Force overrides every PDB of the node group, so also those that protect a database there. */
    private static boolean mayAdviseForce(HeldPods held, NodeReplacement roll, Evidence evidence) {
        OperatedPods operated = evidence.operated();
        return roll.nodes().compute() == Compute.MANAGED
                && !roll.handedOff()
                && !roll.byOurDrain()
                && !roll.consented()
                && held.pods().stream().allMatch(pod -> pod.spec().claims().isEmpty())
                && evidence.evictedBy(roll)
                        .noneMatch(pod -> operated.operatorOf(pod).isPresent() && !operated.runsToCompletion(pod));
    }
}
