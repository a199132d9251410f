package dev.upshift.model.kube;

import dev.upshift.model.ObjectKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Sorts nodes into their {@link NodeSet}s. */
public final class NodeSets {
    private NodeSets() {}

    /**
     * A Fargate node whose pod has terminated is left out: it is about to be removed, and nothing can be done about it.
     */
    public static SortedMap<NodeSet, List<Node>> of(List<Node> nodes, List<Pod> pods) {
        Map<String, Pod> podsByNode = new HashMap<>();
        for (Pod pod : pods) {
            if (pod.node() != null && pod.isActive() && !pod.isControlledBy(ObjectKind.DAEMON_SET)) {
                podsByNode.put(pod.node(), pod);
            }
        }
        SortedMap<NodeSet, List<Node>> sets = new TreeMap<>();
        for (Node node : nodes) {
            setOf(node, podsByNode.get(node.name()))
                    .ifPresent(set -> sets.computeIfAbsent(set, unused -> new ArrayList<>())
                            .add(node));
        }
        return sets;
    }

    private static Optional<NodeSet> setOf(Node node, @Nullable Pod onlyPod) {
        return switch (node.compute()) {
            case MANAGED -> node.label(Node.NODEGROUP_LABEL).map(NodeSet::nodegroup);
            case KARPENTER -> node.label(Node.NODEPOOL_LABEL).map(NodeSet::karpenterPool);
            case FARGATE -> Optional.ofNullable(onlyPod).map(pod -> NodeSet.fargate(pod.controllerOrSelf()));
            case AUTO_MODE, HYBRID, SELF_MANAGED -> Optional.of(NodeSet.all(node.compute()));
        };
    }
}
