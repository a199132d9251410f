package dev.upshift.check.fit;

import static java.util.Comparator.comparingLong;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.RuleBook;
import dev.upshift.catalog.Subject;
import dev.upshift.check.Evidence;
import dev.upshift.check.NodeReplacement;
import dev.upshift.check.Rule;
import dev.upshift.check.Situation;
import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Source;
import dev.upshift.model.Words;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.UpdateConfig;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.PodSpec;
import dev.upshift.policy.scheduling.AntiAffinity;
import dev.upshift.policy.scheduling.Placement;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Simulates where the pods of each node would go when it is drained. With a surge, an equivalent new node is available.
 * Without one, only the other nodes are, and under EKS's MINIMAL strategy only those of other node groups.
 */
@AutoService(Explained.class)
public final class PodsDoNotFit implements Rule {
    private static final String NOWHERE = "pod-fits-nowhere";
    private static final String NO_ROOM = "no-room-for-pods";
    private static final String NOT_SIMULATED = "placement-not-simulated";

    @Override
    public List<RuleBook.Entry> explanations() {
        return List.of(
                Subject.ROOM.rule(
                        NOWHERE,
                        "The pod cannot be scheduled on a new node of its node group or on any other node,"
                                + " so it stays Pending after it is evicted.",
                        "Relax the scheduling constraints that tie the pod to its node."),
                Subject.ROOM.rule(
                        NO_ROOM,
                        "Without surge nodes, the pod is down until a new node has joined.",
                        "Add a node first, or use the DEFAULT update strategy."),
                Subject.ROOM.rule(
                        NOT_SIMULATED,
                        "Upshift simulates requests of every resource, host ports, selectors, taints, volume zones and anti-affinity. It does not simulate topology spread, pod affinity or a node's limit on attached volumes, so such a pod may stay Pending although it seems to fit.",
                        "Check that the nodes that remain can satisfy those constraints."));
    }

    /** Says which of the pods that must fit on other nodes have constraints that the fit leaves out. */
    public static Optional<Finding> notSimulated(NodeSet from, Stream<Pod> pods) {
        List<ObjectRef> workloads = pods.filter(pod -> pod.spec().has(PodSpec.Mark.UNMODELLED_PLACEMENT))
                .map(Pod::workload)
                .distinct()
                .sorted()
                .toList();
        return workloads.isEmpty()
                ? Optional.empty()
                : Optional.of(Finding.info(NOT_SIMULATED)
                        .about(from.ref())
                        .saying(
                                "Upshift does not simulate the required topology spread or pod affinity of %s, on %s."
                                        .formatted(Words.some(workloads), from),
                                "Check that the nodes that remain can satisfy those constraints."));
    }

    @Override
    public Set<Situation> waivedIn() {
        return Set.of(Situation.OUR_DRAIN, Situation.OFFLINE_ROLL);
    }

    @Override
    public Stream<Finding> beforeRoll(NodeReplacement roll, Evidence evidence) {
        Compute compute = roll.nodes().compute();
        boolean fixedShape = compute == Compute.MANAGED || compute == Compute.SELF_MANAGED || compute == Compute.HYBRID;
        return fixedShape && evidence.snapshot().wasRead(Source.Type.CLAIMS)
                ? new Drains(roll, evidence).findings()
                : Stream.empty();
    }

    private static final class Drains {
        private final NodeReplacement roll;
        private final Evidence evidence;
        private final Placement placement;

        private final Map<ObjectRef, Finding> findings = new TreeMap<>();
        private final AntiAffinity neighbours = new AntiAffinity();
        private final boolean surges;
        private @Nullable Map<String, Placement.Host> hosts;

        Drains(NodeReplacement roll, Evidence evidence) {
            this.roll = roll;
            this.evidence = evidence;
            placement = new Placement(evidence.snapshot().kubernetes().claims());
            surges = evidence.groupOf(roll.nodes())
                    .filter(managed -> managed.updateConfig().strategy() != UpdateConfig.Strategy.MINIMAL)
                    .isPresent();
        }

        /**
         * The nodes that stay. Most updates never need them, and adding up every pod each time is slow in a large
         * cluster.
         */
        private Map<String, Placement.Host> hosts() {
            if (hosts == null) {
                hosts = new LinkedHashMap<>();
                Optional<Nodegroup> group = evidence.groupOf(roll.nodes());
                for (Node node : evidence.snapshot().kubernetes().nodes()) {
                    boolean cordonedToo =
                            group.filter(managed -> node.isIn(managed.name())).isPresent();
                    if (node.ready() && !node.cordoned() && !cordonedToo && node.compute() != Compute.FARGATE) {
                        Placement.Host host = Placement.Host.of(node, evidence.podsOn(node).stream());
                        hosts.put(node.name(), host);
                        evidence.podsOn(node).forEach(pod -> neighbours.add(pod, host));
                    }
                }
            }
            return hosts;
        }

        Stream<Finding> findings() {
            evidence.nodesOf(roll.nodes()).forEach(this::drain);
            return Stream.concat(
                    findings.values().stream(),
                    surges ? Stream.empty() : notSimulated(roll.nodes(), evidence.movingPodsOf(roll.nodes())).stream());
        }

        private void drain(Node node) {
            List<Pod> pods = evidence.podsOn(node);
            Placement.Host fresh =
                    Placement.Host.replacing(node, pods.stream().filter(pod -> pod.isControlledBy("DaemonSet")));
            Map<Pod, Placement.Host> moved = new HashMap<>();
            for (Pod pod : pods.stream()
                    .filter(this::comesBack)
                    .sorted(comparingLong(one -> -one.spec().requests().memoryBytes()))
                    .toList()) {
                boolean fitsFresh = placement.suits(fresh, pod);
                if (surges && fitsFresh) {
                    continue;
                }
                Optional<Placement.Host> host = roomFor(pod, node);
                host.ifPresent(found -> {
                    found.take(pod);
                    neighbours.add(pod, found);
                    moved.put(pod, found);
                });
                if (host.isEmpty()) {
                    findings.putIfAbsent(
                            pod.workload(), fitsFresh || canLaunchElsewhere() ? noRoom(pod) : nowhere(pod));
                }
            }
            moved.forEach((pod, host) -> {
                host.giveBack(pod);
                neighbours.remove(pod, host);
            });
        }

        private Optional<Placement.Host> roomFor(Pod pod, Node from) {
            Placement.Host emptied = hosts().get(from.name());
            Predicate<Placement.Host> admitted = neighbours.admitting(pod, host -> host.equals(emptied));
            return hosts().values().stream()
                    .filter(host -> !host.equals(emptied)
                            && host.hasRoomFor(pod)
                            && placement.suits(host, pod)
                            && admitted.test(host))
                    .findFirst();
        }

        /** A pod with a local volume has a rule of its own. */
        private boolean comesBack(Pod pod) {
            return pod.controller() != null
                    && !pod.staysWithNode()
                    && placement.claimsOf(pod).noneMatch(claim -> claim.node() != null);
        }

        private boolean canLaunchElsewhere() {
            return evidence.nodeSets().keySet().stream()
                    .anyMatch(set -> set.compute() == Compute.KARPENTER || set.compute() == Compute.AUTO_MODE);
        }

        private Finding nowhere(Pod pod) {
            return Finding.blocker(NOWHERE)
                    .about(pod.workload())
                    .saying(
                            "%s would fit neither a new node of %s nor any other node, because of its selectors, taints, volumes or requests."
                                    .formatted(pod.ref(), roll.nodes()),
                            "Relax the scheduling constraints that tie it to its current node, or add a node that satisfies them.");
        }

        private Finding noRoom(Pod pod) {
            return Finding.warning(NO_ROOM)
                    .about(pod.workload())
                    .saying(
                            "%s fits no other node, so it is down until one is launched for it when %s is drained."
                                    .formatted(pod.ref(), roll.nodes()),
                            "Add a node first, or use the DEFAULT update strategy, which launches new nodes first.");
        }
    }
}
