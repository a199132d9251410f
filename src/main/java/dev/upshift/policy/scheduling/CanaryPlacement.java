package dev.upshift.policy.scheduling;

import dev.upshift.catalog.Catalog;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Decides which pods can move to a canary, and which old nodes they are best taken from.
 *
 * @param losses the workloads that may lose their emptyDir data
 */
public record CanaryPlacement(Placement placement, Catalog catalog, List<ObjectRef> losses) {
    /** Why a pod stays on its old node. */
    public enum Obstacle {
        /** It selects its node or its node group by name. */
        PINNED,
        NO_CONTROLLER,
        /** Its PersistentVolume is on its node. */
        LOCAL_VOLUME,
        LOCAL_DATA
    }

    public Optional<Obstacle> obstacleOf(Pod pod, Node old) {
        if (pod.controller() == null) {
            return Optional.of(Obstacle.NO_CONTROLLER);
        }
        if (!placement.suits(canaryLike(old), pod)) {
            return Optional.of(Obstacle.PINNED);
        }
        if (placement.claimsOf(pod).anyMatch(claim -> claim.node() != null)) {
            return Optional.of(Obstacle.LOCAL_VOLUME);
        }
        return Drains.isUnacceptedLoss(pod, catalog, losses) ? Optional.of(Obstacle.LOCAL_DATA) : Optional.empty();
    }

    /** Those of the pods that run on this node and would start again on the canary. */
    public Stream<Pod> movingFrom(Node old, List<Pod> pods) {
        return pods.stream()
                .filter(pod -> old.name().equals(pod.node())
                        && pod.isActive()
                        && !pod.staysWithNode()
                        && !catalog.operators().runsToCompletion(pod)
                        && obstacleOf(pod, old).isEmpty());
    }

    /**
     * The nodes to add to those that are chosen already. Each next node is the one with the most workloads that the earlier ones
     * lack, applications first, and of equals one in the least used zone.
     */
    public List<Node> choose(int count, List<Node> candidates, List<Node> chosen, List<Pod> pods) {
        if (count >= candidates.size()) {
            return candidates;
        }
        Map<String, List<Pod>> podsByNode = pods.stream()
                .filter(pod -> pod.node() != null)
                .collect(Collectors.groupingBy(pod -> Objects.requireNonNull(pod.node())));
        Map<String, Set<ObjectRef>> workloads = new HashMap<>();
        Function<Node, Set<ObjectRef>> workloadsOn = node -> workloads.computeIfAbsent(
                node.name(),
                name -> movingFrom(node, podsByNode.getOrDefault(name, List.of()))
                        .map(Pod::workload)
                        .collect(Collectors.toSet()));

        List<Node> taken = new ArrayList<>(chosen);
        List<Node> left = new ArrayList<>(candidates);
        while (taken.size() < chosen.size() + count && !left.isEmpty()) {
            Set<ObjectRef> covered = taken.stream()
                    .flatMap(node -> workloadsOn.apply(node).stream())
                    .collect(Collectors.toSet());
            Map<String, Long> perZone =
                    taken.stream().collect(Collectors.groupingBy(CanaryPlacement::zoneOf, Collectors.counting()));
            Function<Node, Stream<ObjectRef>> adds =
                    node -> workloadsOn.apply(node).stream().filter(workload -> !covered.contains(workload));
            Node best = Collections.min(
                    left,
                    Comparator.<Node>comparingLong(node -> -adds.apply(node)
                                    .filter(CanaryPlacement::isApplication)
                                    .count())
                            .thenComparingLong(node -> -adds.apply(node).count())
                            .thenComparing(node -> perZone.getOrDefault(zoneOf(node), 0L))
                            .thenComparing(Node::name));
            left.remove(best);
            taken.add(best);
        }
        return List.copyOf(taken.subList(chosen.size(), taken.size()));
    }

    /** The cluster's own pods, such as those of CoreDNS, say little about the user's applications. */
    public static boolean isApplication(ObjectRef workload) {
        return !"kube-system".equals(workload.namespace());
    }

    public static String zoneOf(Node node) {
        return node.label(Node.ZONE_LABEL).orElse("");
    }

    private static Placement.Host canaryLike(Node old) {
        Map<String, String> labels = new HashMap<>(old.labels());
        labels.put(Node.NODEGROUP_LABEL, "(canary)");
        return Placement.Host.replacing(old.with(false, labels), Stream.empty());
    }
}
