package dev.upshift.run.health;

import dev.upshift.catalog.Operators;
import dev.upshift.check.health.WorkloadUnhealthy;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.Workload;
import dev.upshift.model.snapshot.Availability;
import dev.upshift.model.snapshot.Baseline;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Compares every workload with the baseline, poll after poll. {@link WorkloadHistory} tells damage from pods that are only moving.
 */
public final class WorkloadWatch {
    /** Pods that merely move are often Ready again by then, so theirs need not be read. */
    private static final int POLLS_BEFORE_READING_PODS = 2;
    /** Listing every pod is slow on a large cluster. */
    private static final int POLLS_BETWEEN_POD_LISTS = 6;

    /** A larger cluster is listed less often while nothing is damaged, so that the watch does not load its API server more. */
    private static final int PODS_PER_POLL = 500;

    private final Source cluster;
    private final Operators operators;
    private final Duration poll;
    private final Duration quietPeriod;
    private final RestartCounts restarts = new RestartCounts();
    private final Map<ObjectRef, WorkloadHistory> histories = new TreeMap<>();
    private final Set<ObjectRef> restartedOnceEarlier = new HashSet<>();
    private Instant polledAt = Instant.MIN;
    private Instant podsListedAt = Instant.MIN;
    private int podCount;

    /** The cluster as it is now, and the baseline to compare it with. */
    public interface Source {
        Baseline baseline();

        Map<ObjectRef, Workload> workloads();

        List<Node> nodes();

        List<Pod> pods();

        List<Pod> podsOf(ObjectRef workload);
    }

    public WorkloadWatch(Source cluster, Operators operators, Duration poll, Duration quietPeriod) {
        this.cluster = cluster;
        this.operators = operators;
        this.poll = poll;
        this.quietPeriod = quietPeriod;
    }

    public Collection<Degradation> degradations() {
        return histories.values().stream().map(WorkloadHistory::summary).toList();
    }

    /** Reads only the workloads' status in most polls. */
    public void poll(Instant now) {
        boolean hasDamage = degradations().stream().anyMatch(Degradation::isDamage);
        int polls = Math.max(POLLS_BETWEEN_POD_LISTS, hasDamage ? 0 : podCount / PODS_PER_POLL);
        if (!podsListedAt.plus(poll.multipliedBy(polls)).isAfter(now)) {
            inspectAllPods(now);
        } else if (!polledAt.plus(poll).isAfter(now)) {
            Instant readPodsIfOlder = now.minus(poll.multipliedBy(POLLS_BEFORE_READING_PODS));
            for (Availability degraded : degradedWorkloads()) {
                WorkloadHistory known = histories.get(degraded.workload());
                boolean lasts = known != null && !known.summary().since().isAfter(readPodsIfOlder);
                note(degraded, lasts ? cluster.podsOf(degraded.workload()) : List.of(), now);
            }
            forgetRecovered(workload -> Workload.Kind.of(workload).isPresent(), now);
        }
    }

    /** Also finds restarts, and the pods of operators and other custom controllers. */
    public void inspectAllPods(Instant now) {
        Baseline baseline = cluster.baseline();
        List<Availability> degraded = new ArrayList<>(degradedWorkloads());
        List<Pod> pods = cluster.pods().stream()
                .filter(pod -> pod.isActive() && pod.controller() != null && !operators.runsToCompletion(pod))
                .toList();
        Baseline.loosePods(pods, Pod::workload)
                .forEach((owner, own) -> Optional.of(Availability.of(owner, own))
                        .filter(baseline::isDegraded)
                        .ifPresent(degraded::add));
        noteRestarts(pods, now);
        if (!degraded.isEmpty()) {
            Map<ObjectRef, List<Pod>> byWorkload = pods.stream().collect(Collectors.groupingBy(Pod::workload));
            degraded.forEach(one -> note(one, byWorkload.getOrDefault(one.workload(), List.of()), now));
        }
        forgetRecovered(workload -> true, now);
        podsListedAt = now;
        podCount = pods.size();
    }

    private List<Availability> degradedWorkloads() {
        List<Workload> unhealthy = cluster.workloads().values().stream()
                .filter(workload -> !workload.isHealthy())
                .toList();
        int nodesNotReady = unhealthy.stream().anyMatch(workload -> workload.kind() == Workload.Kind.DAEMON_SET)
                ? Availability.countNotReady(cluster.nodes())
                : 0;
        return unhealthy.stream()
                .map(workload -> Availability.of(workload, nodesNotReady))
                .filter(cluster.baseline()::isDegraded)
                .toList();
    }

    private void noteRestarts(List<Pod> pods, Instant now) {
        boolean isFirstLook = podsListedAt.equals(Instant.MIN);
        for (Pod pod : restarts.update(pods)) {
            if (isFirstLook && pod.restarts() == 1) {
                restartedOnceEarlier.add(pod.ref());
            }
            int counted = pod.restarts() - (restartedOnceEarlier.contains(pod.ref()) ? 1 : 0);
            if (counted >= Baseline.REPEATED_RESTARTS && cluster.baseline().wasStable(pod.workload())) {
                histories
                        .computeIfAbsent(
                                pod.workload(),
                                unused -> new WorkloadHistory(WorkloadUnhealthy.restarted(pod), now, poll))
                        .noteRestarts(pod, !isFirstLook, now);
            }
        }
    }

    private void note(Availability degraded, List<Pod> pods, Instant now) {
        histories
                .computeIfAbsent(
                        degraded.workload(),
                        unused -> new WorkloadHistory(WorkloadUnhealthy.degraded(degraded, pods), now, poll))
                .noteTooFewPods(degraded, pods, cluster.baseline().missingPodsOf(degraded.workload()), now);
    }

    private void forgetRecovered(Predicate<ObjectRef> wasRead, Instant now) {
        histories
                .entrySet()
                .removeIf(entry ->
                        wasRead.test(entry.getKey()) && entry.getValue().hasRecovered(now, quietPeriod));
        polledAt = now;
    }
}
