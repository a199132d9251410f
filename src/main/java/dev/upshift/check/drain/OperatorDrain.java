package dev.upshift.check.drain;

import static java.util.stream.Collectors.toSet;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.Operators.Operator;
import dev.upshift.catalog.Subject;
import dev.upshift.check.Evidence;
import dev.upshift.check.NodeReplacement;
import dev.upshift.check.Rule;
import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.RuleId;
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
public final class OperatorDrain extends Rule {

    public OperatorDrain() {
        super(
                waivedIn(Situation.EMPTY_NODEGROUP),
                Subject.DRAINING.rule(
                        RuleId.OPERATOR_DRAIN,
                        "An operator takes part in the drain, for example with a switchover of a database's"
                                + " primary. Its PDB may allow no eviction until then. This is a warning if the"
                                + " operator may not notice the drain or may not have enough time. It is a blocker if"
                                + " Karpenter would wait forever.",
                        "Leave the PDB as it is, and do not force the drain. The finding says whether the operator needs help."));
    }

    @Override
    public Stream<Finding> beforeReplacement(NodeReplacement update, Evidence evidence) {
        OperatedPods operated = evidence.operated();
        List<HeldPods> held = HeldPods.of(update, evidence).toList();
        Set<ObjectRef> reported = held.stream()
                .flatMap(one -> one.pods().stream())
                .map(Pod::workload)
                .collect(toSet());
        Stream<Finding> lifted = held.stream()
                .filter(one -> one.hold(evidence) == HeldPods.Hold.UNTIL_OPERATOR_ACTS)
                .map(one -> judge(one, update, evidence));
        Stream<Finding> others = Evictees.of(
                        update, evidence, pod -> takesPart(pod, operated) && !reported.contains(pod.workload()))
                .map(pods -> pods.finding(
                        RuleId.OPERATOR_DRAIN,
                        Severity.INFO,
                        pods.owner() + " may slow the drain. "
                                + operated.operatorOf(pods.first())
                                        .orElseThrow()
                                        .how(),
                        "Allow time for that, and do not force the drain."));
        return Stream.concat(lifted, others);
    }

    private static boolean takesPart(Pod pod, OperatedPods operated) {
        Operator operator = operated.operatorOf(pod).orElse(null);
        return operator != null
                && switch (operator.drain()) {
                    case SWITCHOVER, ON_CORDON -> operated.movesOnCordon(pod);
                    case ON_EVICTION -> operated.movesOnEviction(pod);
                    case WHEN_HEALTHY, NEVER -> true;
                    case FINISHES -> false;
                };
    }

    private record Advice(Severity severity, String fix) {}

    private static Finding judge(HeldPods held, NodeReplacement update, Evidence evidence) {
        Operator operator = evidence.operated().operatorOf(held.first()).orElseThrow();
        Advice advice = update.isByKarpenter()
                ? underKarpenter(held.first(), update, evidence)
                : underDrain(held.first(), update, evidence);
        return Finding.of(RuleId.OPERATOR_DRAIN, advice.severity())
                .about(held.budget().ref())
                .keyedBy(update.nodes().toString())
                .saying(
                        "%s blocks the eviction of %s on %s by design. %s"
                                .formatted(held.budget().ref(), held.names(), update.nodes(), operator.how()),
                        advice.fix());
    }

    /** Karpenter starts no drift on a node where a PDB allows no eviction, so it neither taints that node nor evicts from it. */
    private static Advice underKarpenter(Pod pod, NodeReplacement update, Evidence evidence) {
        Optional<String> period = evidence.terminationGracePeriodOf(update.nodes());
        if (period.isPresent()) {
            return new Advice(
                    Severity.INFO,
                    "Check that the NodePool's terminationGracePeriod (" + period.get()
                            + ") leaves time for that, because Karpenter deletes the pod afterwards.");
        }
        if (!evidence.operated().movesOnCordon(pod)) {
            return new Advice(
                    update.nodes().compute() == Compute.KARPENTER ? Severity.BLOCKER : Severity.WARNING,
                    "Karpenter never tries this eviction. Let the PDB allow one pod to be unavailable. Or ignore this finding, and"
                            + " run `kubectl drain --ignore-daemonsets` on each of these pods' nodes while Upshift waits for them.");
        }
        return update.nodes().compute() == Compute.KARPENTER && !update.isManual()
                ? new Advice(
                        Severity.INFO,
                        "Nothing. Karpenter does not disrupt this node, so Upshift cordons it when it is due for replacement.")
                : new Advice(
                        Severity.WARNING,
                        "Karpenter does not disrupt this node. When the nodes are due for replacement, run `kubectl cordon "
                                + pod.node() + "`.");
    }

    private static Advice underDrain(Pod pod, NodeReplacement update, Evidence evidence) {
        if (update.isForced()) {
            return new Advice(
                    Severity.WARNING,
                    "Plan without --force-nodegroup, which deletes the pod after 15 minutes even if the operator has not moved it.");
        }
        if (update.isOwnDrain() || !evidence.operated().canSwitchOver(pod)) {
            return new Advice(
                    Severity.INFO, "Leave the PDB as it is, and do not force the drain. It waits for the operator.");
        }
        String byHand = "delete one replica's pod, so that it starts on a new node.";
        return new Advice(
                Severity.INFO,
                "Leave the PDB as it is, and do not force the drain. If every replica is on a cordoned node too, "
                        + (update.nodes().compute() == Compute.MANAGED && !update.isManual()
                                ? "Upshift evicts one during the update. Where Terraform runs the update, "
                                : "")
                        + byHand);
    }
}
