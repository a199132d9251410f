package dev.upshift.check.drain;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.RuleBook;
import dev.upshift.catalog.Subject;
import dev.upshift.check.Evidence;
import dev.upshift.check.NodeReplacement;
import dev.upshift.check.Rule;
import dev.upshift.check.Situation;
import dev.upshift.model.Durations;
import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Severity;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.Pod;
import dev.upshift.policy.scheduling.Placement;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

@AutoService(Explained.class)
public final class LongGracePeriod implements Rule {
    private static final String ID = "long-grace-period";
    private static final Duration EKS_WAITS = Duration.ofMinutes(15);

    @Override
    public List<RuleBook.Entry> explanations() {
        return List.of(Subject.DRAINING.rule(
                ID,
                "The pod's termination grace period is too long for the 15 minutes that EKS gives a node to drain. A pod on another kind of node is also reported, because it can move to a managed node group during the upgrade.",
                "If the pod really takes that long to stop, keep it off managed node groups."));
    }

    @Override
    public Set<Situation> waivedIn() {
        return Set.of(Situation.OUR_DRAIN, Situation.OFFLINE_ROLL);
    }

    @Override
    public Stream<Finding> beforeRoll(NodeReplacement roll, Evidence evidence) {
        return Evictees.judge(
                roll,
                evidence,
                pod -> pod.spec().gracePeriodSeconds() > EKS_WAITS.toSeconds(),
                (owner, pods) -> judge(owner, pods.get(0), roll, evidence));
    }

    private static Finding judge(ObjectRef owner, Pod pod, NodeReplacement roll, Evidence evidence) {
        boolean onManaged = roll.nodes().compute() == Compute.MANAGED;
        // An operator's long period is only an upper limit, for a replica that has already handed over its work.
        boolean matters = (onManaged || suitsManagedNodes(pod, evidence))
                && !evidence.operated().movesOnCordon(pod)
                && !evidence.operated().movesWhenHealthy(pod);
        return Finding.of(ID, matters ? Severity.WARNING : Severity.INFO)
                .about(owner)
                .saying(
                        "%s may take %s to stop, and EKS waits %s for a managed node to drain%s."
                                .formatted(
                                        owner,
                                        Durations.format(
                                                Duration.ofSeconds(pod.spec().gracePeriodSeconds())),
                                        Durations.format(EKS_WAITS),
                                        onManaged ? "" : ", which matters if the pod moves to one"),
                        "If it really takes that long, keep its pods off managed node groups during the upgrade.");
    }

    private static boolean suitsManagedNodes(Pod pod, Evidence evidence) {
        return evidence.nodeSets().entrySet().stream()
                .filter(set -> set.getKey().compute() == Compute.MANAGED)
                .flatMap(set -> set.getValue().stream())
                .anyMatch(node -> evidence.placement().suits(Placement.Host.of(node, Stream.empty()), pod));
    }
}
