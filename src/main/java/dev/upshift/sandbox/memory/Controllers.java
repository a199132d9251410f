package dev.upshift.sandbox.memory;

import static java.util.Objects.requireNonNull;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.PodSpec;
import dev.upshift.model.kube.VolumeClaim;
import dev.upshift.model.kube.Workload;
import dev.upshift.sandbox.spec.Timing;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Simulates the Kubernetes controllers for Deployments, StatefulSets and DaemonSets, and the status that they report.
 */
final class Controllers {
    private static final Duration PROGRESS_DEADLINE = Duration.ofMinutes(10);

    private final Store store;
    private final Map<ObjectRef, Settled> settled = new ConcurrentHashMap<>();

    /**
     * The status of a workload whose rollout has finished. It holds until the workload or one of its pods changes.
     *
     * @param nodes all of them for a DaemonSet, whose status depends on them too, and otherwise none
     */
    private record Settled(StoredWorkload stored, List<StoredPod> pods, List<Node> nodes, Workload status) {}

    Controllers(Store store) {
        this.store = store;
    }

    void reconcileChanged() {
        while (!store.toReconcile.isEmpty()) {
            ObjectRef ref = store.toReconcile.iterator().next();
            StoredWorkload stored = requireNonNull(store.workloads.get(ref));
            switch (stored.workload().kind()) {
                case DEPLOYMENT -> reconcileDeployment(stored);
                case STATEFUL_SET -> reconcileStatefulSet(stored);
                case DAEMON_SET -> reconcileDaemonSet(stored);
            }
            store.toReconcile.remove(ref);
        }
        store.touchedNodes.clear();
    }

    /** Every health poll asks for every workload, so only those that may have changed are worked out again. */
    @SuppressWarnings("ReferenceEquality") // Comparing the contents would cost as much as working out the status.
    Workload withStatus(StoredWorkload stored) {
        ObjectRef ref = stored.workload().ref();
        List<StoredPod> pods = store.pods.of(ref);
        List<Node> nodes =
                stored.workload().kind() == Workload.Kind.DAEMON_SET ? List.copyOf(store.nodes.values()) : List.of();
        Settled known = settled.get(ref);
        if (known != null
                && known.stored() == stored
                && known.pods() == pods
                && known.nodes().equals(nodes)) {
            return known.status();
        }
        Workload status = statusOf(stored);
        // The status of an unfinished rollout also depends on the time.
        if (status.rollout().state() == Workload.RolloutState.FINISHED) {
            settled.put(ref, new Settled(stored, pods, nodes, status));
        }
        return status;
    }

    private Workload statusOf(StoredWorkload stored) {
        List<StoredPod> active = activePods(stored);
        int desired = desired(stored);
        int ready = count(active, pod -> pod.pod().ready());
        int updated = count(active, stored::isCurrent);
        Workload.RolloutState state = Workload.RolloutState.PROGRESSING;
        if (updated >= desired && active.size() <= updated && ready >= updated) {
            state = Workload.RolloutState.FINISHED;
        } else if ((stored.crashes() || (updated < active.size() && hasCrashingPod(stored, active)))
                && stored.workload().kind() == Workload.Kind.DEPLOYMENT
                && store.now.isAfter(stored.changedAt().plus(PROGRESS_DEADLINE))) {
            state = Workload.RolloutState.DEADLINE_EXCEEDED;
        }
        return stored.withStatus(new Workload.Replicas(desired, ready, updated), state);
    }

    int desired(StoredWorkload stored) {
        return stored.workload().kind() == Workload.Kind.DAEMON_SET
                ? hostsOf(stored).size()
                : stored.workload().replicas().desired();
    }

    private void reconcileDeployment(StoredWorkload stored) {
        Workload.Rollout rollout = stored.workload().rollout();
        int desired = desired(stored);
        int surge = rolls(stored) ? rollout.maxSurge().roundedUp(desired) : 0;
        if (rollout.style() == Workload.Style.RECREATE && !rollout.paused()) {
            retireOldPods(stored, 0);
            if (!store.pods.of(stored.workload().ref()).stream()
                    .allMatch(pod -> stored.isCurrent(pod) || isOver(pod))) {
                return;
            }
        } else if (rolls(stored)) {
            int unavailable = rollout.maxUnavailable().roundedDown(desired);
            retireOldPods(stored, desired - (surge == 0 ? Math.max(1, unavailable) : unavailable));
        }
        List<StoredPod> active = activePods(stored);
        int missing = Math.min(desired - count(active, stored::isCurrent), desired + surge - active.size());
        for (int made = 0; made < missing; made++) {
            store.write(newPod(
                    stored,
                    store.freePodName(stored.workload().ref()),
                    stored.workload().template()));
        }
    }

    private void reconcileStatefulSet(StoredWorkload stored) {
        Workload workload = stored.workload();
        int desired = desired(stored);
        List<StoredPod> active = activePods(stored);
        if (rolls(stored) && count(active, pod -> pod.pod().ready()) == desired) {
            retireOldPods(stored, desired - 1);
        }
        for (int ordinal = 0; ordinal < desired; ordinal++) {
            String name = workload.name() + "-" + ordinal;
            if (store.pods
                    .named(workload.namespace(), name)
                    .filter(pod -> !isOver(pod))
                    .isEmpty()) {
                store.write(newPod(stored, name, withClaimsOf(name, workload)));
            }
        }
    }

    private void reconcileDaemonSet(StoredWorkload stored) {
        Workload workload = stored.workload();
        if (store.upToDateDaemonSets.contains(workload.ref())) {
            store.touchedNodes.stream()
                    .flatMap(name -> Stream.ofNullable(store.nodes.get(name)))
                    .filter(node -> isHost(node, stored)
                            && store.pods.on(node.name()).stream()
                                    .noneMatch(pod ->
                                            workload.ref().equals(pod.pod().controller()) && !isOver(pod)))
                    .forEach(node -> serve(node, stored));
            return;
        }
        List<Node> hosts = hostsOf(stored);
        List<StoredPod> pods = store.pods.of(workload.ref());
        Set<String> served = new HashSet<>();
        pods.stream()
                .filter(pod -> !isOver(pod))
                .forEach(pod -> served.add(pod.pod().node()));
        hosts.stream().filter(host -> !served.contains(host.name())).forEach(host -> serve(host, stored));
        if (!rolls(stored) || pods.stream().allMatch(pod -> stored.isCurrent(pod) || isOver(pod))) {
            store.upToDateDaemonSets.add(workload.ref());
        } else {
            retireOldPods(
                    stored,
                    hosts.size()
                            - Math.max(1, workload.rollout().maxUnavailable().roundedUp(hosts.size())));
        }
    }

    private void serve(Node host, StoredWorkload daemonSet) {
        Workload workload = daemonSet.workload();
        StoredPod pod = newPod(daemonSet, store.freePodName(workload.ref()), workload.template());
        store.write(pod.placedOn(host.name(), store.after(Timing.POD_START)));
    }

    private static boolean isHost(Node node, StoredWorkload daemonSet) {
        return node.compute() != Compute.FARGATE
                && Matching.suits(node, daemonSet.workload().template());
    }

    /** Deletes pods of earlier revisions as long as the given number of pods stay Ready. */
    private void retireOldPods(StoredWorkload stored, int leastReady) {
        List<StoredPod> active = activePods(stored);
        int spare = count(active, pod -> pod.pod().ready()) - leastReady;
        for (StoredPod pod : active) {
            if (!stored.isCurrent(pod) && (!pod.pod().ready() || spare-- > 0)) {
                store.terminate(pod);
            }
        }
    }

    private List<Node> hostsOf(StoredWorkload stored) {
        return store.nodes.values().stream()
                .filter(node -> isHost(node, stored))
                .toList();
    }

    /** A StatefulSet's PVCs are named after the template and the pod. */
    private PodSpec withClaimsOf(String pod, Workload workload) {
        PodSpec spec = workload.template();
        Stream<String> own = store.claims.values().stream()
                .filter(claim -> claim.namespace().equals(workload.namespace())
                        && claim.name().endsWith("-" + pod))
                .map(VolumeClaim::name);
        return spec.withClaims(Stream.concat(spec.claims().stream(), own).toList());
    }

    private List<StoredPod> activePods(StoredWorkload stored) {
        return store.pods.of(stored.workload().ref()).stream()
                .filter(pod -> pod.pod().isActive())
                .toList();
    }

    private static StoredPod newPod(StoredWorkload stored, String name, PodSpec spec) {
        Workload workload = stored.workload();
        Pod pod = Pod.pending(workload.namespace(), name, workload.podLabels(), workload.ref(), spec);
        return StoredPod.atRest(pod, stored.revision());
    }

    private static boolean hasCrashingPod(StoredWorkload stored, List<StoredPod> active) {
        return active.stream().anyMatch(pod -> stored.isCurrent(pod) && pod.crashingSince() != null);
    }

    private static boolean isOver(StoredPod stored) {
        return !stored.pod().isActive() && !stored.pod().terminating();
    }

    private static boolean rolls(StoredWorkload stored) {
        Workload.Rollout rollout = stored.workload().rollout();
        return rollout.style() == Workload.Style.ROLLING && !rollout.paused();
    }

    private static int count(List<StoredPod> pods, Predicate<StoredPod> which) {
        return (int) pods.stream().filter(which).count();
    }
}
