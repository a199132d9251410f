package dev.upshift.check.drain;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.Subject;
import dev.upshift.check.CheckRequest;
import dev.upshift.check.ControlPlaneMove;
import dev.upshift.check.Evidence;
import dev.upshift.check.NodeReplacement;
import dev.upshift.check.Rule;
import dev.upshift.model.Finding;
import dev.upshift.model.RuleId;
import dev.upshift.model.controller.ControllerState;
import dev.upshift.model.controller.NodePool;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.policy.karpenter.NodePoolObstacles;
import dev.upshift.policy.scheduling.Placement;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Karpenter replaces a drifted node only after it has launched another, which a NodePool may be unable to do. */
@AutoService(Explained.class)
public final class NodePoolCannotLaunch extends Rule {
    public NodePoolCannotLaunch() {
        super(
                waivedIn(Situation.OWN_DRAIN, Situation.EMPTY_NODEGROUP),
                Subject.DRAINING.rule(
                        RuleId.NODEPOOL_AT_LIMIT,
                        "Karpenter launches a replacement before it terminates a drifted node, and both count against the NodePool's limits. At a limit, the nodes keep their old version.",
                        "Raise spec.limits by at least one node for the upgrade."));
    }

    @Override
    public Stream<Finding> beforeReplacement(NodeReplacement update, Evidence evidence) {
        if (update.nodes().compute() != Compute.KARPENTER) {
            return Stream.empty();
        }
        ControllerState state = stateOf(evidence);
        return state.poolOf(update.nodes()).stream().flatMap(pool -> judge(state, pool, evidence));
    }

    /** A planner asks the same code about the settings. */
    @Override
    public Stream<Finding> beforePlanning(CheckRequest request, Evidence evidence) {
        ControllerState state = stateOf(evidence);
        return state.nodePools().stream()
                .flatMap(pool -> new NodePoolObstacles(state, pool)
                        .settingsUpTo(request.to(), evidence.snapshot(), evidence.catalog()).stream());
    }

    /** A NodePool without nodes has nothing to replace, but it cannot take the pods of others either. */
    @Override
    public Stream<Finding> beforeUpgrade(ControlPlaneMove move, Evidence evidence) {
        ControllerState state = stateOf(evidence);
        return state.nodePools().stream()
                .flatMap(pool -> new NodePoolObstacles(state, pool).notReady().stream())
                .map(Finding::softened);
    }

    private static Stream<Finding> judge(ControllerState state, NodePool pool, Evidence evidence) {
        NodePoolObstacles obstacles = new NodePoolObstacles(state, pool);
        List<Node> nodes = nodesOf(pool, evidence);
        boolean needed = !obstacles.exhaustedLimits(nodes).isEmpty() && podsNeed(state, pool, evidence);
        return Stream.concat(obstacles.notReady().stream(), obstacles.atLimit(nodes, needed).stream());
    }

    /** Whether one of its pods fits no kind of node that another NodePool can still launch. */
    private static boolean podsNeed(ControllerState state, NodePool pool, Evidence evidence) {
        List<Placement.Host> elsewhere = state.nodePools().stream()
                .filter(other -> !other.equals(pool) && other.ready() && other.replicas() == null)
                .filter(other -> new NodePoolObstacles(state, other)
                        .exhaustedLimits(nodesOf(other, evidence))
                        .isEmpty())
                .flatMap(other -> oneOfEachKind(nodesOf(other, evidence)).stream())
                .map(node -> Placement.Host.replacing(node, Stream.empty()))
                .toList();
        return evidence.movingPodsOf(NodeSet.karpenterPool(pool.name()))
                .anyMatch(pod -> elsewhere.stream()
                        .noneMatch(host -> evidence.placement().suits(host, pod) && host.hasRoomFor(pod)));
    }

    private static Collection<Node> oneOfEachKind(List<Node> nodes) {
        return nodes.stream()
                .collect(Collectors.toMap(
                        node -> List.of(node.label(Node.ZONE_LABEL), node.label(Node.INSTANCE_TYPE_LABEL)),
                        node -> node,
                        (first, later) -> first))
                .values();
    }

    private static List<Node> nodesOf(NodePool pool, Evidence evidence) {
        return evidence.nodesOf(NodeSet.karpenterPool(pool.name()));
    }

    /** A gate has the NodePools without their classes. A class that is not Ready then shows in its NodePools. */
    private static ControllerState stateOf(Evidence evidence) {
        if (evidence.nodePools().isEmpty() || !NodePoolObstacles.applyTo(evidence.snapshot(), evidence.catalog())) {
            return ControllerState.NONE;
        }
        ControllerState read = evidence.snapshot().detailsOrUnknown().controllersOrNone();
        return ControllerState.of(evidence.nodePools(), read.nodeClasses());
    }
}
