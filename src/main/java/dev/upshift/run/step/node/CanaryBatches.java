package dev.upshift.run.step.node;

import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Words;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.plan.DrainTarget;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.trial.CanaryTrial;
import dev.upshift.policy.scheduling.CanaryPlacement;
import dev.upshift.policy.scheduling.Placement;
import dev.upshift.run.step.api.PodMessages;
import dev.upshift.run.step.api.StepContext;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Decides which pods move to a canary next. The first batch is a single pod, and no later one is larger than the number of pods that
 * are Ready on the canary, so nodes that break everything break one pod. A workload that the scheduler kept away from the canary is
 * tried again.
 */
final class CanaryBatches {
    /** Each try restarts a pod of the user's. */
    private static final int MOST_RETRIES = 8;

    private final StepContext context;
    private final MigrationAction.DrainNodes action;
    private final String canary;
    private final Evictor evictor;

    /** The workloads that this run has found on the chosen nodes. */
    private final Set<ObjectRef> wanted = new TreeSet<>();

    private final Set<ObjectRef> podsAtFirst = new HashSet<>();
    private final Map<ObjectRef, Integer> retries = new HashMap<>();
    private Instant nextBatchAt = Instant.MIN;

    private CanaryBatches(StepContext context, MigrationAction.DrainNodes action, String canary, Evictor evictor) {
        this.context = context;
        this.action = action;
        this.canary = canary;
        this.evictor = evictor;
    }

    /** Empty unless this drain moves pods to a canary. */
    static Optional<CanaryBatches> of(StepContext context, MigrationAction.DrainNodes action, Evictor evictor) {
        return action.pool() instanceof DrainTarget.ChosenForCanary
                ? CanaryTrial.around(context.step().id(), context.plan())
                        .map(trial ->
                                new CanaryBatches(context, action, trial.group().name(), evictor))
                : Optional.empty();
    }

    /**
     * What the next batch has to wait for. A pod that no node fits is not waited for, because it may need another pod to move first.
     */
    Optional<String> unsettled() {
        Set<String> nodes =
                context.live().nodesOfGroup(canary).stream().map(Node::name).collect(Collectors.toSet());
        List<Pod> awaited = context.live().pods().stream()
                .filter(pod -> nodes.contains(pod.node())
                        ? pod.isUnready() && action.tenants().contains(pod.controllerOrSelf())
                        : wanted.contains(pod.controllerOrSelf()) && isOnItsWay(pod))
                .filter(pod -> !evictor.isIgnored(pod.controllerOrSelf()))
                .toList();
        if (!awaited.isEmpty()) {
            List<ObjectRef> owners =
                    awaited.stream().map(Pod::controllerOrSelf).distinct().toList();
            return Optional.of("Waiting for the pods of %s before more move to the canary: %s."
                    .formatted(Words.some(owners), PodMessages.troubles(awaited)));
        }
        return context.now().isBefore(nextBatchAt)
                ? Optional.of("Waiting for the new pods to be created.")
                : Optional.empty();
    }

    /** A StatefulSet creates its next pod only when the last one is gone. */
    private static boolean isOnItsWay(Pod pod) {
        return pod.terminating()
                ? pod.isControlledBy(ObjectKind.STATEFUL_SET)
                : pod.isActive() && pod.node() == null && pod.waitingReason() == null;
    }

    /** The next batch from the chosen nodes, or empty if none of these pods can be evicted now. */
    Optional<Runnable> next(List<Pod> leaving) {
        if (podsAtFirst.isEmpty()) {
            context.live().pods().forEach(pod -> podsAtFirst.add(pod.ref()));
        }
        leaving.stream()
                .map(Pod::controllerOrSelf)
                .filter(action.tenants()::contains)
                .forEach(wanted::add);
        return batchOf(inOrder(leaving), () -> {});
    }

    /** The next batch of pods that missed the canary, or empty if there is nothing left to try. */
    Optional<Runnable> retry() {
        List<Pod> strays = strays().stream().limit(size()).toList();
        return batchOf(strays, () -> strays.forEach(pod -> retries.merge(pod.controllerOrSelf(), 1, Integer::sum)));
    }

    private Optional<Runnable> batchOf(List<Pod> pods, Runnable afterwards) {
        return evictor.next(pods, size()).map(eviction -> () -> {
            eviction.run();
            nextBatchAt = context.now().plus(context.run().poll());
            afterwards.run();
        });
    }

    private int size() {
        return (int) Math.max(1, onCanary().filter(Pod::ready).count());
    }

    /** One pod of each workload that is not on the canary yet comes first, and among those the workloads that can best spare one. */
    private List<Pod> inOrder(List<Pod> leaving) {
        Map<ObjectRef, Long> serving = servingPods();
        Set<ObjectRef> tried = onCanary().map(Pod::controllerOrSelf).collect(Collectors.toCollection(HashSet::new));
        List<Pod> first = new ArrayList<>();
        List<Pod> later = new ArrayList<>();
        leaving.stream()
                .filter(Pod::isActive)
                .sorted(Comparator.comparing((Pod pod) -> -serving.getOrDefault(pod.controllerOrSelf(), 0L)))
                .forEachOrdered(pod -> (tried.add(pod.controllerOrSelf()) ? first : later).add(pod));
        return Stream.concat(first.stream(), later.stream()).toList();
    }

    /**
     * A pod to move again, for each workload that has left the chosen nodes but has no pod on the canary. The taint on the other nodes
     * is only a preference, and in a large cluster the scheduler does not even look at every node.
     */
    private List<Pod> strays() {
        Set<ObjectRef> missing = new TreeSet<>(wanted);
        onCanary().map(Pod::controllerOrSelf).forEach(missing::remove);
        Map<ObjectRef, Long> serving = servingPods();
        // Moving the only pod of a workload again could interrupt its service again.
        missing.removeIf(workload ->
                serving.getOrDefault(workload, 0L) < 2 || retries.getOrDefault(workload, 0) >= MOST_RETRIES);
        if (missing.isEmpty()) {
            return List.of();
        }
        Placement placement = new Placement(context.kube().claims());
        List<Placement.Host> hosts = context.live().nodesOfGroup(canary).stream()
                .filter(node -> node.ready() && !node.cordoned())
                .map(node -> Placement.Host.of(
                        node,
                        context.live().pods().stream()
                                .filter(pod -> pod.isPresent() && node.name().equals(pod.node()))))
                .toList();
        List<Pod> found = new ArrayList<>();
        for (Pod pod : movableNewestFirst(missing, placement)) {
            if (missing.contains(pod.controllerOrSelf())) {
                hosts.stream()
                        .filter(host -> placement.suits(host, pod) && host.hasRoomFor(pod))
                        .findFirst()
                        .ifPresent(host -> {
                            host.take(pod);
                            missing.remove(pod.controllerOrSelf());
                            found.add(pod);
                        });
            }
        }
        return found;
    }

    /** A pod that has just started is the one whose restart costs least. A database or a broker is never restarted for this. */
    private List<Pod> movableNewestFirst(Set<ObjectRef> workloads, Placement placement) {
        CanaryPlacement rules = new CanaryPlacement(placement, context.catalog(), action.losses());
        Map<String, Node> nodes = context.live().nodes().stream().collect(Collectors.toMap(Node::name, node -> node));

        return context.live().pods().stream()
                .filter(pod -> pod.isServing() && workloads.contains(pod.controllerOrSelf()))
                .filter(pod -> pod.isControlledBy(ObjectKind.DEPLOYMENT) || pod.isControlledBy(ObjectKind.REPLICA_SET))
                .filter(pod -> Optional.ofNullable(nodes.get(pod.node()))
                        .filter(node -> rules.obstacleOf(pod, node).isEmpty())
                        .isPresent())
                .sorted(Comparator.comparing(pod -> podsAtFirst.contains(pod.ref())))
                .toList();
    }

    private Map<ObjectRef, Long> servingPods() {
        return context.live().pods().stream()
                .filter(Pod::isServing)
                .collect(Collectors.groupingBy(Pod::controllerOrSelf, Collectors.counting()));
    }

    private Stream<Pod> onCanary() {
        return context.live().podsToDrainFrom(context.live().nodesOfGroup(canary)).stream()
                .filter(Pod::isActive);
    }
}
