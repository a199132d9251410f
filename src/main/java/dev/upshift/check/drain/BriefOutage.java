package dev.upshift.check.drain;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.Subject;
import dev.upshift.check.Evidence;
import dev.upshift.check.NodeReplacement;
import dev.upshift.check.Rule;
import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.RuleId;
import dev.upshift.model.Severity;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.PodSpec;
import dev.upshift.model.kube.Workload;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds workloads that a drain makes briefly unavailable, even though it violates no PDB. */
@AutoService(Explained.class)
public final class BriefOutage extends Rule {

    public BriefOutage() {
        super(
                waivedIn(Situation.EMPTY_NODEGROUP),
                Subject.DRAINING.rule(
                        RuleId.SINGLE_REPLICA,
                        "The workload is unavailable while its only pod is rescheduled. A workload that is"
                                + " scaled to zero, or that an autoscaler keeps above one replica, is not reported."
                                + " For a controller that uses leader election, or that serves no user traffic"
                                + " according to the catalog, this is only a note.",
                        "Add a replica."),
                Subject.DRAINING.rule(
                        RuleId.REPLICAS_ON_ONE_NODE,
                        "All of the workload's pods are on one node, so a single drain evicts them all.",
                        "Spread the pods across nodes, or add a PodDisruptionBudget (PDB)."),
                Subject.DRAINING.rule(
                        RuleId.NO_READINESS_PROBE,
                        "Without a readiness probe, a new pod is Ready as soon as it starts, so a PDB allows the next eviction too early. It is a warning for a workload with a PDB or a volume, or with several pods behind a Service.",
                        "Add a readiness probe."));
    }

    @Override
    public Stream<Finding> beforeReplacement(NodeReplacement update, Evidence evidence) {
        Set<ObjectRef> seen = new HashSet<>();
        List<Finding> found = evidence.evictedBy(update)
                .filter(pod -> pod.controller() != null
                        && seen.add(pod.workload())
                        && !evidence.operated().runsToCompletion(pod))
                .flatMap(pod -> Stream.concat(spread(pod, evidence).stream(), probe(pod, evidence).stream()))
                .toList();
        return Stakes.highestFirst(found, evidence).stream();
    }

    /** A custom controller's own object is not read, so its pods are counted. */
    private static int replicasOf(Pod pod, Evidence evidence) {
        return evidence.workload(pod.workload())
                .map(workload -> workload.replicas().desired())
                .orElseGet(() -> evidence.podsOf(pod.workload()).size());
    }

    private static Optional<Finding> spread(Pod pod, Evidence evidence) {
        ObjectRef ref = pod.workload();
        if (replicasOf(pod, evidence) == 1) {
            return single(pod, evidence);
        }
        List<Pod> pods = evidence.podsOf(ref);
        if (pods.size() < 2 || !pods.stream().allMatch(other -> Objects.equals(other.node(), pod.node()))) {
            return Optional.empty();
        }
        Severity severity =
                evidence.budgetsOf(pod).isEmpty() ? Stakes.of(pod, evidence).severity() : Severity.INFO;
        return Optional.of(
                Finding.of(RuleId.REPLICAS_ON_ONE_NODE, severity)
                        .about(ref)
                        .saying(
                                "All %d pods of %s are on node %s.".formatted(pods.size(), ref, pod.node()),
                                "Spread them with a topology spread constraint, or give them a PDB so that they are evicted one at a time."));
    }

    private static Optional<Finding> single(Pod pod, Evidence evidence) {
        ObjectRef ref = pod.workload();
        // Rook and Longhorn give each pod of one cluster a controller of its own.
        boolean hasOthers = !evidence.operated().peersOf(pod).isEmpty()
                || evidence.inventory().autoscalers().stream()
                        .anyMatch(scaler -> scaler.target().equals(ref) && scaler.minReplicas() > 1);
        if (hasOthers) {
            return Optional.empty();
        }
        Stakes stakes = Stakes.of(pod, evidence);
        Finding.Builder finding =
                Finding.of(RuleId.SINGLE_REPLICA, stakes.severity()).about(ref);
        return Optional.of(
                switch (stakes) {
                    case STATEFUL ->
                        finding.saying(
                                ref + " has one replica with a volume, so it is down while that pod is rescheduled.",
                                "Plan for a short outage, or set up replication first.");
                    case BACKGROUND ->
                        finding.saying(
                                ref + " has one replica, so its work pauses while that pod is rescheduled.",
                                "Nothing, unless that pause matters.");
                    case SERVING, UNKNOWN ->
                        finding.saying(
                                ref + " has one replica, so it is down while that pod is rescheduled.",
                                "Add a replica, unless a short outage is fine.");
                });
    }

    private static Optional<Finding> probe(Pod pod, Evidence evidence) {
        ObjectRef ref = pod.workload();
        if (!evidence.workload(ref).map(Workload::template).orElse(pod.spec()).has(PodSpec.Mark.NO_READINESS_PROBE)) {
            return Optional.empty();
        }
        boolean matters = switch (Stakes.of(pod, evidence)) {
            case STATEFUL -> true;
            case SERVING ->
                replicasOf(pod, evidence) > 1 || !evidence.budgetsOf(pod).isEmpty();
            case UNKNOWN -> !evidence.budgetsOf(pod).isEmpty();
            case BACKGROUND -> false;
        };
        return Optional.of(Finding.of(RuleId.NO_READINESS_PROBE, matters ? Severity.WARNING : Severity.INFO)
                .about(ref)
                .saying(
                        ref + " has no readiness probe, so a new pod counts as Ready as soon as it starts.",
                        "Add a readiness probe if it serves requests or starts slowly."));
    }
}
