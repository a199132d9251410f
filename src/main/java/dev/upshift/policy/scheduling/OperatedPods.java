package dev.upshift.policy.scheduling;

import dev.upshift.catalog.Operators;
import dev.upshift.catalog.Operators.Drain;
import dev.upshift.catalog.Operators.Operator;
import dev.upshift.model.kube.Pod;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The pods that an operator of the catalog manages, and what a drain can expect of it. */
public final class OperatedPods {
    private final Operators catalog;
    private final List<Pod> pods;
    private final Map<String, List<Pod>> groups = new HashMap<>();
    private final Map<String, Boolean> imagesRunning = new HashMap<>();

    public OperatedPods(Operators catalog, List<Pod> pods) {
        this.catalog = catalog;
        this.pods = pods;
        pods.stream()
                .filter(Pod::isPresent)
                .forEach(pod -> catalog.of(pod)
                        .ifPresent(
                                operator -> groups.computeIfAbsent(operator.groupOf(pod), unused -> new ArrayList<>())
                                        .add(pod)));
    }

    public boolean runsToCompletion(Pod pod) {
        return catalog.runsToCompletion(pod);
    }

    public Optional<Operator> operatorOf(Pod pod) {
        return groups.isEmpty() ? Optional.empty() : catalog.of(pod);
    }

    /** The other pods of its database or cluster, with those that are restarting. */
    public List<Pod> peersOf(Pod pod) {
        return operatorOf(pod)
                .map(operator -> groups.getOrDefault(operator.groupOf(pod), List.of()))
                .orElse(List.of())
                .stream()
                .filter(peer -> !peer.name().equals(pod.name()))
                .toList();
    }

    /** A primary that has a replica, so that its operator can switch over. */
    public boolean canSwitchOver(Pod pod) {
        return operatorOf(pod).filter(operator -> operator.isPrimary(pod)).isPresent()
                && !peersOf(pod).isEmpty();
    }

    /** Whether a cordon of its node makes the operator lift the pod's PDB, or move the pod. */
    public boolean movesOnCordon(Pod pod) {
        return operatorOf(pod)
                .filter(operator -> operator.drain() == Drain.ON_CORDON
                        || (operator.isPrimary(pod) && (operator.restartsOnCordon() || canSwitchOver(pod))))
                .isPresent();
    }

    /** Whether an eviction that is refused makes the operator move the pod. */
    public boolean movesOnEviction(Pod pod) {
        return operatorOf(pod)
                .filter(operator -> operator.drain() == Drain.ON_EVICTION
                        && (operator.needsImage() == null || isRunning(operator.needsImage())))
                .isPresent();
    }

    /** Whether the operator allows an eviction again once the application is healthy. */
    public boolean movesWhenHealthy(Pod pod) {
        List<Pod> peers = peersOf(pod);
        Predicate<String> onlyOneHas = label -> Stream.concat(Stream.of(pod), peers.stream())
                        .filter(one -> "true".equals(one.labels().get(label)))
                        .count()
                == 1;
        return operatorOf(pod)
                .filter(operator -> switch (operator.drain()) {
                    case SWITCHOVER -> !operator.isPrimary(pod);
                    case WHEN_HEALTHY ->
                        peers.isEmpty() || operator.vitalLabels().stream().noneMatch(onlyOneHas);
                    default -> false;
                })
                .isPresent();
    }

    /**
     * The replica to evict so that this primary can be switched over. Empty if one is already off the cordoned nodes or
     * on its way, since the operator then needs only time.
     */
    public Optional<Pod> replicaToMove(Pod primary, Set<String> cordonedNodes) {
        List<Pod> replicas = canSwitchOver(primary) ? peersOf(primary) : List.of();
        boolean allStuck = replicas.stream()
                .allMatch(replica ->
                        replica.isActive() && replica.node() != null && cordonedNodes.contains(replica.node()));
        return allStuck ? replicas.stream().filter(Pod::ready).findFirst() : Optional.empty();
    }

    private boolean isRunning(String image) {
        return imagesRunning.computeIfAbsent(
                image,
                unused -> pods.stream()
                        .anyMatch(pod ->
                                pod.isActive() && pod.spec().images().stream().anyMatch(one -> one.isNamed(image))));
    }
}
