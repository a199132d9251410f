package dev.upshift.sandbox.memory;

import dev.upshift.model.controller.NodeClass;
import dev.upshift.model.controller.NodePool;
import dev.upshift.model.kube.Node;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.ToLongFunction;

/** Calculates how much of a NodePool's limits its nodes use, and whether Karpenter may launch another node. */
record PoolRoom(Store store, NodePool pool) {
    List<Node> nodes() {
        return store.nodes.values().stream()
                .filter(node -> Karpenter.poolOf(node).equals(pool.name()))
                .toList();
    }

    /** The NodePool as the API server shows it, with {@code status.resources} up to date. */
    NodePool withStatus() {
        return pool.withSize(pool.replicas(), limits());
    }

    /** Karpenter's reason not to launch a node like this one. */
    Optional<String> refusal(Node like) {
        NodeClass nodeClass = store.controllers.classes.get(pool.nodeClass());
        if (!pool.ready() || (nodeClass != null && !nodeClass.ready())) {
            return Optional.of("no nodepools found");
        }
        return limits().stream()
                .filter(limit -> share(like, limit.resource()) > limit.remaining())
                .findFirst()
                .map(limit -> "all available instance types exceed limits for nodepool (NodePool=" + pool.name() + ")");
    }

    private List<NodePool.Limit> limits() {
        Map<String, Long> limits = new TreeMap<>();
        pool.limits().forEach(limit -> limits.put(limit.resource(), limit.limit()));
        if (pool.cpuLimit() == null) {
            limits.remove(NodePool.Limit.CPU);
        } else if (pool.cpuLimit().asString("").matches("\\d{1,9}")) {
            limits.put(NodePool.Limit.CPU, Long.parseLong(pool.cpuLimit().asString()));
        }
        List<Node> nodes = limits.isEmpty() ? List.of() : nodes();
        ToLongFunction<String> used = resource ->
                nodes.stream().mapToLong(node -> share(node, resource)).sum();
        return limits.entrySet().stream()
                .map(limit -> new NodePool.Limit(limit.getKey(), limit.getValue(), used.applyAsLong(limit.getKey())))
                .toList();
    }

    private static long share(Node node, String resource) {
        return switch (resource) {
            case NodePool.Limit.CPU -> (long) Math.ceil(node.allocatable().cpuMillis() / 1000.0);
            case NodePool.Limit.MEMORY -> node.allocatable().memoryBytes();
            case NodePool.Limit.NODES -> 1;
            case "pods" -> node.maxPods();
            default ->
                resource.endsWith("/gpu") || resource.contains("neuron")
                        ? node.allocatable().gpus()
                        : 0;
        };
    }

    static List<NodePool> poolsWithStatus(Store store) {
        return store.controllers.pools.values().stream()
                .map(pool -> new PoolRoom(store, pool).withStatus())
                .toList();
    }
}
