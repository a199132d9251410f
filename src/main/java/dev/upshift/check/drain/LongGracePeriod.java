package dev.upshift.check.drain;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.Subject;
import dev.upshift.check.Evidence;
import dev.upshift.check.NodeReplacement;
import dev.upshift.check.Rule;
import dev.upshift.model.Durations;
import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.RuleId;
import dev.upshift.model.Severity;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.Pod;
import dev.upshift.policy.scheduling.Placement;
import java.time.Duration;
import java.util.stream.Stream;

@AutoService(Explained.class)
public final class LongGracePeriod extends Rule {
    private static final Duration EKS_WAITS = Duration.ofMinutes(15);

    public LongGracePeriod() {
        super(
                waivedIn(Situation.OWN_DRAIN, Situation.EMPTY_NODEGROUP),
                Subject.DRAINING.rule(
                        RuleId.LONG_GRACE_PERIOD,
                        "The pod's termination grace period is too long for the 15 minutes that EKS gives a node to drain. A pod on another kind of node is also reported, because it can move to a managed node group during the upgrade.",
                        "If the pod really takes that long to stop, keep it off managed node groups."));
    }

    @Override
    public Stream<Finding> beforeReplacement(NodeReplacement update, Evidence evidence) {
        return Evictees.of(update, evidence, pod -> pod.spec().gracePeriodSeconds() > EKS_WAITS.toSeconds())
                .map(pods -> judge(pods.owner(), pods.first(), update, evidence));
    }

    private static Finding judge(ObjectRef owner, Pod pod, NodeReplacement update, Evidence evidence) {
        String period = Durations.format(Duration.ofSeconds(pod.spec().gracePeriodSeconds()));
        boolean onManaged = update.nodes().compute() == Compute.MANAGED;
        // An operator's long period is only an upper limit, for a replica that has already handed over its work.
        boolean matters = (onManaged || suitsManagedNodes(pod, evidence))
                && !evidence.operated().movesOnCordon(pod)
                && !evidence.operated().movesWhenHealthy(pod);
        String when = onManaged ? "" : ", which matters if the pod moves to one";
        return Finding.of(RuleId.LONG_GRACE_PERIOD, matters ? Severity.WARNING : Severity.INFO)
                .about(owner)
                .saying(
                        "%s may take %s to stop, and EKS waits %s for a managed node to drain%s."
                                .formatted(owner, period, Durations.format(EKS_WAITS), when),
                        "If it really takes that long, keep its pods off managed node groups during the upgrade.");
    }

    private static boolean suitsManagedNodes(Pod pod, Evidence evidence) {
        return evidence.nodeSets().entrySet().stream()
                .filter(set -> set.getKey().compute() == Compute.MANAGED)
                .flatMap(set -> set.getValue().stream())
                .anyMatch(node -> evidence.placement().suits(Placement.Host.of(node, Stream.empty()), pod));
    }
}
