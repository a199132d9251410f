package dev.upshift.model.snapshot;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.kube.LoadBalancer;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.kube.NodeSets;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.VolumeClaim;
import dev.upshift.model.kube.Workload;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What was healthy before a change. Gates and verification compare the cluster with it.
 *
 * @param healthy workloads, bound PVCs, and ready pods that no Deployment, StatefulSet, DaemonSet or Job controls
 *     (named by their controller, where they have one)
 * @param gpuNodes node sets whose nodes advertised GPUs
 * @param serving the pod counts of each workload that had a Ready pod or needed none; release 0.1.0 did not record them
 * @param restarting the workloads whose containers were already restarting
 */
public record Baseline(
        List<ObjectRef> healthy,
        List<NodeSet> gpuNodes,
        List<LoadBalancer> loadBalancers,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, PodCount> serving,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<ObjectRef> restarting) {
    /** One restart can be chance. */
    public static final int REPEATED_RESTARTS = 2;

    public static final Baseline EMPTY = new Baseline(List.of(), List.of(), List.of(), Map.of(), List.of());

    /** @param missing the desired pods that were not Ready */
    public record PodCount(
            int ready,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) int missing) {
        PodCount best(PodCount other) {
            return new PodCount(Math.max(ready, other.ready), Math.min(missing, other.missing));
        }
    }

    public static Baseline of(Snapshot.Kubernetes kubernetes) {
        Set<ObjectRef> healthy = new TreeSet<>();
        kubernetes.workloads().stream()
                .filter(Workload::isHealthy)
                .map(Workload::ref)
                .forEach(healthy::add);
        kubernetes.claims().stream()
                .filter(VolumeClaim::bound)
                .map(VolumeClaim::ref)
                .forEach(healthy::add);
        loosePods(kubernetes).forEach((owner, pods) -> {
            if (pods.stream().allMatch(Pod::ready)) {
                healthy.add(owner);
            }
        });
        List<NodeSet> gpuNodes = NodeSets.of(kubernetes.nodes(), kubernetes.pods()).entrySet().stream()
                .filter(set -> set.getValue().stream()
                        .allMatch(node -> node.allocatable().gpus() > 0))
                .map(Map.Entry::getKey)
                .toList();
        List<LoadBalancer> addressed = kubernetes.loadBalancers().stream()
                .filter(balancer -> !balancer.addresses().isEmpty())
                .toList();
        List<ObjectRef> restarting = kubernetes.pods().stream()
                .filter(pod -> pod.isActive() && pod.restarts() >= REPEATED_RESTARTS)
                .map(Pod::workload)
                .distinct()
                .sorted()
                .toList();
        return new Baseline(List.copyOf(healthy), gpuNodes, addressed, countPods(kubernetes), restarting);
    }

    private static Map<String, PodCount> countPods(Snapshot.Kubernetes kubernetes) {
        Map<String, PodCount> counts = new TreeMap<>();
        Stream.concat(
                        kubernetes.workloads().stream().map(workload -> Availability.of(workload, 0)),
                        loosePods(kubernetes.pods(), Pod::workload).entrySet().stream()
                                .map(owned -> Availability.of(owned.getKey(), owned.getValue())))
                .filter(now -> now.ready() > 0 || now.desired() == 0)
                .forEach(now -> counts.put(
                        now.workload().toString(),
                        new PodCount(Math.min(now.ready(), now.desired()), Math.max(0, now.desired() - now.ready()))));
        return counts;
    }

    /**
     * Whether the workload serves worse than it did. Pods that an autoscaler has added since, or no longer wants, do not count.
     */
    public boolean isDegraded(Availability now) {
        if (now.ready() >= now.desired()) {
            return false;
        }
        PodCount before = serving.get(now.workload().toString());
        int expected;
        if (before == null) {
            expected = healthy.contains(now.workload()) ? now.desired() : 0;
        } else if (now.workload().is(ObjectKind.DAEMON_SET) && before.ready() > 0) {
            // It has to run on the new nodes too, however many there are.
            expected = now.desired() - before.missing();
        } else {
            expected = Math.min(before.ready(), Math.max(1, now.desired() - before.missing()));
        }
        return expected > 0 && now.ready() < Math.max(1, expected - now.excused());
    }

    /** Whether the workload was serving without repeated restarts, so that a restart is a sign of damage. */
    public boolean wasStable(ObjectRef workload) {
        return (serving.containsKey(workload.toString()) || healthy.contains(workload))
                && !restarting.contains(workload);
    }

    /** Also expects what was healthy at another time. Load balancer addresses are taken from this baseline only. */
    public Baseline plus(Baseline other) {
        Map<String, PodCount> counts = new TreeMap<>(serving);
        other.serving.forEach((workload, count) -> counts.merge(workload, count, PodCount::best));
        return new Baseline(
                Stream.concat(healthy.stream(), other.healthy.stream())
                        .distinct()
                        .toList(),
                Stream.concat(gpuNodes.stream(), other.gpuNodes.stream())
                        .distinct()
                        .toList(),
                loadBalancers,
                counts,
                Stream.concat(restarting.stream(), other.restarting.stream())
                        .filter(workload -> !wasStable(workload) && !other.wasStable(workload))
                        .distinct()
                        .toList());
    }

    /**
     * As {@link #plus}, but a workload that had all of its pods at the later time is expected at that size. Otherwise, the pods
     * that an autoscaler adds would be taken for lost ones, because the workload was once that large.
     */
    public Baseline followedBy(Baseline later) {
        Baseline both = plus(later);
        Map<String, PodCount> counts = new TreeMap<>(both.serving);
        later.serving.forEach((workload, count) -> {
            if (count.ready() > 0 && count.missing() == 0) {
                counts.put(workload, count);
            }
        });
        return new Baseline(both.healthy, both.gpuNodes, loadBalancers, counts, both.restarting)
                .withCrashLoopsOf(this, later);
    }

    /**
     * A crash-looping workload is Ready now and then. So one that was restarting at two times, and lacked pods at one of them,
     * is expected to serve only as it did then.
     */
    public Baseline withCrashLoopsOf(Baseline then, Baseline other) {
        List<ObjectRef> looping = then.restarting.stream()
                .filter(workload -> other.restarting.contains(workload) && !then.healthy.contains(workload))
                .toList();
        Map<String, PodCount> counts = new TreeMap<>(serving);
        looping.forEach(workload -> counts.compute(workload.toString(), (name, count) -> then.serving.get(name)));
        List<ObjectRef> steady =
                healthy.stream().filter(workload -> !looping.contains(workload)).toList();
        return new Baseline(steady, gpuNodes, loadBalancers, counts, restarting);
    }

    /** How many of the workload's pods were already not Ready. */
    public int missingPodsOf(ObjectRef workload) {
        PodCount before = serving.get(workload.toString());
        return before == null ? 0 : before.missing();
    }

    /** As {@link #loosePods(List, Function)}, by their controller or themselves. */
    public static Map<ObjectRef, List<Pod>> loosePods(Snapshot.Kubernetes kubernetes) {
        return loosePods(kubernetes.pods(), Pod::controllerOrSelf);
    }

    /** Long-running pods whose health no {@link Workload} reports, by their owner. */
    public static Map<ObjectRef, List<Pod>> loosePods(List<Pod> pods, Function<Pod, ObjectRef> owner) {
        return pods.stream()
                .filter(pod ->
                        pod.isActive() && !pod.isControlledBy(ObjectKind.JOB) && !pod.isControlledBy(ObjectKind.NODE))
                .filter(pod -> Workload.Kind.of(pod.controllerOrSelf()).isEmpty())
                .collect(Collectors.groupingBy(owner, TreeMap::new, Collectors.toList()));
    }
}
