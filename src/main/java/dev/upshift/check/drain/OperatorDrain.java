package dev.upshift.check.drain;

import static java.util.stream.Collectors.toSet;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.Operators.Operator;
import dev.upshift.catalog.RuleBook;
import dev.upshift.catalog.Subject;
import dev.upshift.check.Evidence;
import dev.upshift.check.NodeReplacement;
import dev.upshift.check.Rule;
import dev.upshift.check.Situation;
import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Severity;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.Pod;
import dev.upshift.policy.scheduling.OperatedPods;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Pods that an operator moves itself. Their PDBs allow no eviction by design, so they are explained and not blamed. */
@AutoService(Explained.class)
public final class OperatorDrain implements Rule {
    private static final String ID = "operator-drain";

    @Override
    public List<RuleBook.Entry> explanations() {
        return List.of(
                Subject.DRAINING.rule(
                        ID,
                        "An operator takes part in the drain, for example with a switchover of a database's"
                                + " primary. Its PDB may allow no eviction until then. This is a warning if the"
                                + " operator may not notice the drain or may not have enough time. It is a blocker if"
                                + " Karpenter would wait forever.",
                        "Leave the PDB as it is, and do not force the drain. The finding says whether the operator needs help."));
    }

    @Override
    public Set<Situation> waivedIn() {
        return Set.of(Situation.OFFLINE_ROLL);
    }

    @Override
    public Stream<Finding> beforeRoll(NodeReplacement roll, Evidence evidence) {
        OperatedPods operated = evidence.operated();
        List<HeldPods> held = HeldPods.of(roll, evidence).toList();
        Set<ObjectRef> reported = held.stream()
                .flatMap(one -> one.pods().stream())
                .map(Pod::workload)
                .collect(toSet());
        Stream<Finding> lifted = held.stream()
                .filter(one -> one.hold(evidence) == HeldPods.Hold.UNTIL_OPERATOR_ACTS)
                .map(one -> judge(one, roll, evidence));
        Stream<Finding> others = Evictees.judge(
                roll,
                evidence,
                pod -> operated.operatorOf(pod)
                                .filter(operator -> takesPart(operator, pod, operated))
                                .isPresent()
                        && !reported.contains(pod.workload()),
                (owner, pods) -> explain(owner, operated.operatorOf(pods.get(0)).orElseThrow()));
        return Stream.concat(lifted, others);
    }

    private static boolean takesPart(Operator operator, Pod pod, OperatedPods operated) {
        return switch (operator.drain()) {
            case SWITCHOVER, ON_CORDON -> operated.movesOnCordon(pod);
            case ON_EVICTION -> operated.movesOnEviction(pod);
            case WHEN_HEALTHY, NEVER -> true;
            case FINISHES -> false;
        };
    }

    private static Finding explain(ObjectRef owner, Operator operator) {
        return Finding.info(ID)
                .about(owner)
                .saying(
                        owner + " may slow the drain. " + operator.how(),
                        "Allow time for that, and do not force the drain.");
    }

    private record Advice(Severity severity, String fix) {}

    private static Finding judge(HeldPods held, NodeReplacement roll, Evidence evidence) {
        Operator operator = evidence.operated().operatorOf(held.first()).orElseThrow();
        Advice advice = Evictees.isByKarpenter(roll)
                ? underKarpenter(held.first(), roll, evidence)
                : underDrain(held.first(), roll, evidence);
        return Finding.of(ID, advice.severity())
                .about(held.budget().ref())
                .keyedBy(roll.nodes().toString())
                .saying(
                        "%s blocks the eviction of %s on %s by design. %s"
                                .formatted(held.budget().ref(), held.names(), roll.nodes(), operator.how()),
                        advice.fix());
    }

    /** Karpenter starts no drift on a node where a PDB allows no eviction, so it neither taints that node nor evicts from it. */
    private static Advice underKarpenter(Pod pod, NodeReplacement roll, Evidence evidence) {
        Optional<String> period = evidence.terminationGracePeriodOf(roll.nodes());
        if (period.isPresent()) {
            return new Advice(
                    Severity.INFO,
                    "Check that the NodePool's terminationGracePeriod (" + period.get()
                            + ") leaves time for that, because Karpenter deletes the pod afterwards.");
        }
        if (!evidence.operated().movesOnCordon(pod)) {
            return new Advice(
                    roll.nodes().compute() == Compute.KARPENTER ? Severity.BLOCKER : Severity.WARNING,
                    "Karpenter never tries this eviction. Let the PDB allow one pod to be unavailable. Or ignore this finding, and"
                            + " run `kubectl drain --ignore-daemonsets` on each of these pods' nodes while Upshift waits for them.");
        }
        return roll.nodes().compute() == Compute.KARPENTER && !roll.handedOff()
                ? new Advice(
                        Severity.INFO,
                        "Nothing. Karpenter does not disrupt this node, so Upshift cordons it when it is due for replacement.")
                : new Advice(
                        Severity.WARNING,
                        "Karpenter does not disrupt this node. When the nodes are due for replacement, run `kubectl cordon "
                                + pod.node() + "`.");
    }

    private static Advice underDrain(Pod pod, NodeReplacement roll, Evidence evidence) {
        if (roll.consented()) {
            return new Advice(
                    Severity.WARNING,
                    "Plan without --force-nodegroup, which deletes the pod after 15 minutes even if the operator has not moved it.");
        }
        if (roll.byOurDrain() || !evidence.operated().canSwitchOver(pod)) {
            return new Advice(
                    Severity.INFO, "Leave the PDB as it is, and do not force the drain. It waits for the operator.");
        }
        String byHand = "delete one replica's pod, so that it starts on a new node.";
        return new Advice(
                Severity.INFO,
                "Leave the PDB as it is, and do not force the drain. If every replica is on a cordoned node too, "
                        + (roll.nodes().compute() == Compute.MANAGED && !roll.handedOff()
                                ? "Upshift evicts one during the update. Where Terraform runs the update, "
                                : "")
                        + byHand);
    }
}
