package dev.upshift.run.health;

import dev.upshift.catalog.Operators;
import dev.upshift.check.health.WorkloadUnhealthy;
import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the pods that fail on a canary's nodes. The counts of Ready pods do not always show those, because a rollout keeps the
 * old pod until the new one is Ready.
 */
public final class CanaryWatch {
    /** Listing every pod is slow on a large cluster. */
    private static final int POLLS_BETWEEN_LOOKS = 2;

    /** A pod on a new node often crashes once, before the node's networking or storage driver is ready. */
    private static final int POLLS_TO_KEEP_FAILING = 6;

    private static final int POLLS_TO_START = 60;
    private static final int MOST_RESTARTS = 2;

    /** Longer than a workload takes to count as recovered, so that one short failure elsewhere does not end a canary. */
    private static final int POLLS_OF_DAMAGE = 12;

    private final WorkloadWatch.Source cluster;
    private final Operators operators;
    private final Duration poll;
    private Map<ObjectRef, Instant> failingSince = Map.of();
    private Map<ObjectRef, Instant> unreadySince = Map.of();
    private @Nullable Instant damagedSince;
    private Instant lookedAt = Instant.MIN;

    public CanaryWatch(WorkloadWatch.Source cluster, Operators operators, Duration poll) {
        this.cluster = cluster;
        this.operators = operators;
        this.poll = poll;
    }

    /**
     * The evidence that the canary has failed. Ask in every poll.
     *
     * @param damage what the health gate has found in the whole cluster
     */
    public List<Finding> failures(BiPredicate<Node, Pod> isTested, List<Finding> damage, Instant now) {
        damagedSince = damage.isEmpty() ? null : Objects.requireNonNullElse(damagedSince, now);
        if (!haveGoneBy(POLLS_BETWEEN_LOOKS, lookedAt, now)) {
            return List.of();
        }

        List<Pod> pods = podsOn(isTested);
        lookedAt = now;
        failingSince = since(pods, pod -> !pod.ready() && (pod.isFailing() || pod.restarts() > 0), failingSince, now);
        unreadySince = since(pods, pod -> !pod.ready(), unreadySince, now);
        Stream<Finding> ofPods = pods.stream()
                .filter(pod -> pod.restarts() > MOST_RESTARTS
                        || haveGoneBy(POLLS_TO_KEEP_FAILING, failingSince.get(pod.ref()), now)
                        || haveGoneBy(POLLS_TO_START, unreadySince.get(pod.ref()), now))
                .collect(Collectors.groupingBy(Pod::workload, TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(WorkloadUnhealthy::failingOnCanary);
        return Stream.concat(ofPods, haveGoneBy(POLLS_OF_DAMAGE, damagedSince, now) ? damage.stream() : Stream.empty())
                .toList();
    }

    /** A workload that was already failing says nothing about the new nodes. */
    private List<Pod> podsOn(BiPredicate<Node, Pod> isTested) {
        Map<String, Node> nodes =
                cluster.nodes().stream().filter(Node::ready).collect(Collectors.toMap(Node::name, node -> node));
        Set<ObjectRef> healthy = new HashSet<>(cluster.baseline().healthy());
        return cluster.pods().stream()
                .filter(pod -> nodes.get(pod.node()) != null && isTested.test(nodes.get(pod.node()), pod))
                .filter(pod -> pod.isActive() && !operators.runsToCompletion(pod))
                .filter(pod -> healthy.contains(pod.controllerOrSelf())
                        || (cluster.baseline().wasStable(pod.workload())
                                && cluster.baseline().missingPodsOf(pod.workload()) == 0))
                .toList();
    }

    private static Map<ObjectRef, Instant> since(
            List<Pod> pods, Predicate<Pod> which, Map<ObjectRef, Instant> before, Instant now) {
        return pods.stream()
                .filter(which)
                .collect(Collectors.toMap(Pod::ref, pod -> before.getOrDefault(pod.ref(), now)));
    }

    private boolean haveGoneBy(int polls, @Nullable Instant start, Instant now) {
        return start != null && !start.plus(poll.multipliedBy(polls)).isAfter(now);
    }
}
