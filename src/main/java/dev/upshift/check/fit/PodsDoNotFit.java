package dev.upshift.check.fit;

import static java.util.Comparator.comparingLong;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.Subject;
import dev.upshift.check.Evidence;
import dev.upshift.check.NodeReplacement;
import dev.upshift.check.Rule;
import dev.upshift.model.Finding;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.RuleId;
import dev.upshift.model.Source;
import dev.upshift.model.Words;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.UpdateConfig;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.PodSpec;
import dev.upshift.policy.scheduling.Packing;
import dev.upshift.policy.scheduling.Placement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Simulates where the pods of each node would go when it is drained. With a surge, an equivalent new node is available.
 * Without one, only the other nodes are, and under EKS's MINIMAL strategy only those of other node groups.
 */
@AutoService(Explained.class)
public final class PodsDoNotFit extends Rule {

    public PodsDoNotFit() {
        super(
                waivedIn(Situation.OWN_DRAIN, Situation.EMPTY_NODEGROUP),
                Subject.ROOM.rule(
                        RuleId.POD_FITS_NOWHERE,
                        "The pod cannot be scheduled on a new node of its node group or on any other node,"
                                + " so it stays Pending after it is evicted.",
                        "Relax the scheduling constraints that tie the pod to its node."),
                Subject.ROOM.rule(
                        RuleId.NO_ROOM_FOR_PODS,
                        "Without surge nodes, the pod is down until a new node has joined.",
                        "Add a node first, or use the DEFAULT update strategy."),
                Subject.ROOM.rule(
                        RuleId.PLACEMENT_NOT_SIMULATED,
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
                : Optional.of(Finding.info(RuleId.PLACEMENT_NOT_SIMULATED)
                        .about(from.ref())
                        .saying(
                                "Upshift does not simulate the required topology spread or pod affinity of %s, on %s."
                                        .formatted(Words.some(workloads), from),
                                "Check that the nodes that remain can satisfy those constraints."));
    }

    @Override
    public Stream<Finding> beforeReplacement(NodeReplacement update, Evidence evidence) {
        Compute compute = update.nodes().compute();
        boolean fixedShape = compute == Compute.MANAGED || compute == Compute.SELF_MANAGED || compute == Compute.HYBRID;
        return fixedShape && evidence.snapshot().wasRead(Source.Type.CLAIMS)
                ? new Drains(update, evidence).findings()
                : Stream.empty();
    }

    private static final class Drains {
        private final NodeReplacement update;
        private final Evidence evidence;
        private final Placement placement;

        private final Map<ObjectRef, Finding> findings = new TreeMap<>();
        private final Packing packing;
        private final boolean surges;
        private @Nullable Map<String, Placement.Host> hosts;

        Drains(NodeReplacement update, Evidence evidence) {
            this.update = update;
            this.evidence = evidence;
            placement = evidence.placement();
            packing = new Packing(placement);
            surges = evidence.groupOf(update.nodes())
                    .filter(managed -> managed.updateConfig().strategy() != UpdateConfig.Strategy.MINIMAL)
                    .isPresent();
        }

        /**
         * The nodes that stay. Most updates never need them, and adding up every pod each time is slow in a large
         * cluster.
         */
        private Map<String, Placement.Host> hosts() {
            if (hosts == null) {
                hosts = new HashMap<>();
                Optional<Nodegroup> group = evidence.groupOf(update.nodes());
                for (Node node : evidence.schedulableNodes().toList()) {
                    boolean cordonedToo =
                            group.filter(managed -> node.isIn(managed.name())).isPresent();
                    if (!cordonedToo && node.compute() != Compute.FARGATE) {
                        Placement.Host host = Placement.Host.of(node, evidence.podsOn(node).stream());
                        hosts.put(node.name(), host);
                        packing.add(host, evidence.podsOn(node));
                    }
                }
            }
            return hosts;
        }

        Stream<Finding> findings() {
            evidence.nodesOf(update.nodes()).forEach(this::drain);
            return Stream.concat(
                    findings.values().stream(),
                    surges
                            ? Stream.empty()
                            : notSimulated(update.nodes(), evidence.movingPodsOf(update.nodes())).stream());
        }

        private void drain(Node node) {
            List<Pod> pods = evidence.podsOn(node);
            Placement.Host fresh = Placement.Host.replacing(
                    node, pods.stream().filter(pod -> pod.isControlledBy(ObjectKind.DAEMON_SET)));
            Map<Pod, Placement.Host> moved = new HashMap<>();
            for (Pod pod : pods.stream()
                    .filter(this::comesBack)
                    .sorted(comparingLong(one -> -one.spec().requests().memoryBytes()))
                    .toList()) {
                boolean fitsFresh = placement.suits(fresh, pod);
                if (surges && fitsFresh) {
                    continue;
                }
                Optional<Placement.Host> host = packing.place(pod, hosts().get(node.name()));
                host.ifPresent(found -> moved.put(pod, found));
                if (host.isEmpty()) {
                    boolean getsNode = fitsFresh || evidence.launchesOnDemand();
                    findings.putIfAbsent(pod.workload(), getsNode ? noRoom(pod) : nowhere(pod));
                }
            }
            moved.forEach(packing::remove);
        }

        /** A pod with a local volume has a rule of its own. */
        private boolean comesBack(Pod pod) {
            return pod.controller() != null
                    && !pod.staysWithNode()
                    && placement.claimsOf(pod).noneMatch(claim -> claim.node() != null);
        }

        private Finding nowhere(Pod pod) {
            return Finding.blocker(RuleId.POD_FITS_NOWHERE)
                    .about(pod.workload())
                    .saying(
                            "%s would fit neither a new node of %s nor any other node, because of its selectors, taints, volumes or requests."
                                    .formatted(pod.ref(), update.nodes()),
                            "Relax the scheduling constraints that tie it to its current node, or add a node that satisfies them.");
        }

        private Finding noRoom(Pod pod) {
            return Finding.warning(RuleId.NO_ROOM_FOR_PODS)
                    .about(pod.workload())
                    .saying(
                            "%s fits no other node, so it is down until one is launched for it when %s is drained."
                                    .formatted(pod.ref(), update.nodes()),
                            "Add a node first, or use the DEFAULT update strategy, which launches new nodes first.");
        }
    }
}
