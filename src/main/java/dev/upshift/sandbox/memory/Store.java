package dev.upshift.sandbox.memory;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.upshift.catalog.Catalog;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.controller.ControllerState;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.DisruptionBudget;
import dev.upshift.model.kube.Image;
import dev.upshift.model.kube.Inventory;
import dev.upshift.model.kube.LoadBalancer;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.VolumeClaim;
import dev.upshift.model.kube.Workload;
import dev.upshift.port.LeasePort;
import dev.upshift.sandbox.fleet.AddonWorkload;
import dev.upshift.sandbox.fleet.Extras;
import dev.upshift.sandbox.spec.SandboxBehaviour;
import dev.upshift.sandbox.spec.Timing;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The cluster's objects while it runs, and which of them the controllers have yet to look at. */
final class Store {
    final NavigableMap<String, Node> nodes = new TreeMap<>();
    final Map<String, String> amiReleases = new TreeMap<>();
    final Map<ObjectRef, StoredWorkload> workloads = new LinkedHashMap<>();
    final MemoryPdbs budgets = new MemoryPdbs();
    final Pods pods;
    final Map<ObjectRef, VolumeClaim> claims = new LinkedHashMap<>();
    final Map<ObjectRef, LoadBalancer> loadBalancers = new LinkedHashMap<>();
    final NavigableMap<String, AddonWorkload> addons = new TreeMap<>();
    final NavigableMap<String, String> backups = new TreeMap<>();
    /** The names of the inventory's webhooks that have been set to fail open. */
    final Set<String> openWebhooks = new TreeSet<>();

    final Set<ObjectRef> toReconcile = new LinkedHashSet<>();

    /** The DaemonSets with no pod left to replace, for which only {@link #touchedNodes} need a look. */
    final Set<ObjectRef> upToDateDaemonSets = new HashSet<>();

    /** The nodes that have joined, or lost a pod, since the controllers last ran. */
    final Set<String> touchedNodes = new TreeSet<>();

    final ControllerStore controllers;
    final Catalog catalog;

    BiConsumer<ObjectRef, Integer> crashWatcher = (workload, crashing) -> {};
    Inventory inventory;
    Extras extras;
    FleetState.Server server;
    FleetState.Fargate fargate;
    LeasePort.@Nullable Lease lease;
    Instant now;

    private final SandboxBehaviour conditions;
    private long serial;

    Store(FleetState state, SandboxBehaviour conditions, Instant now, Catalog catalog) {
        this.catalog = catalog;
        pods = new Pods(
                budgets,
                pod -> pod.isControlledBy(ObjectKind.JOB)
                        || catalog.operators().of(pod).isPresent());
        this.conditions = conditions;
        this.now = now;
        server = state.server();
        fargate = state.fargate();
        serial = state.serial();
        lease = state.lease();
        inventory = state.inventory();
        extras = requireNonNullElse(state.extras(), Extras.NONE);
        controllers = new ControllerStore(requireNonNullElse(state.installs(), Installs.of(ControllerState.NONE)));
        openWebhooks.addAll(state.openWebhooks());
        backups.putAll(state.backups());
        amiReleases.putAll(state.amiReleases());
        state.nodes().forEach(node -> nodes.put(node.name(), node));
        state.workloads().forEach(stored -> workloads.put(stored.workload().ref(), stored));
        state.pods().forEach(pods::put);
        state.addons().forEach(addon -> addons.put(addon.name(), addon));
        add(state.budgets(), state.claims(), state.loadBalancers());
    }

    FleetState save() {
        return new FleetState(
                server,
                fargate,
                serial,
                List.copyOf(nodes.values()),
                List.copyOf(workloads.values()),
                List.copyOf(pods.all()),
                List.copyOf(budgets.all()),
                List.copyOf(claims.values()),
                List.copyOf(loadBalancers.values()),
                List.copyOf(addons.values()),
                inventory,
                List.copyOf(openWebhooks),
                lease,
                Map.copyOf(backups),
                extras,
                controllers.save(),
                new TreeMap<>(amiReleases));
    }

    void add(List<DisruptionBudget> newBudgets, List<VolumeClaim> newClaims, List<LoadBalancer> newBalancers) {
        newBudgets.forEach(budgets::add);
        pods.rematchBudgets();
        newClaims.forEach(claim -> claims.put(claim.ref(), claim));
        newBalancers.forEach(balancer -> loadBalancers.put(balancer.object(), balancer));
    }

    void write(StoredWorkload stored) {
        workloads.put(stored.workload().ref(), stored);
        upToDateDaemonSets.remove(stored.workload().ref());
        toReconcile.add(stored.workload().ref());
    }

    void write(StoredPod stored) {
        pods.put(stored);
        touchControllerOf(stored);
    }

    void setImages(StoredWorkload stored, List<Image> images) {
        Workload workload = stored.workload();
        Karpenter.noteUpgrade(this, workload.template().images(), images);
        write(stored.revised(
                workload.template().withImages(images), workload.replicas().desired(), workload.restartMark(), now));
    }

    /** Begins to delete the pod. One that never reached a node is gone at once. */
    void terminate(StoredPod stored) {
        if (stored.pod().node() == null) {
            delete(stored);
        } else if (!stored.pod().terminating()) {
            write(stored.terminating(now, after(Timing.POD_STOP)));
            replaceIfUnmodelled(stored);
        }
    }

    void delete(StoredPod stored) {
        pods.remove(stored);
        touchControllerOf(stored);
        Optional.ofNullable(stored.pod().node()).ifPresent(touchedNodes::add);
        Optional.ofNullable(stored.pod().node())
                .map(nodes::get)
                .filter(node -> node.compute() == Compute.FARGATE)
                .ifPresent(node -> nodes.remove(node.name()));
    }

    /** Jobs, Rollouts and operators have no object here, but they also recreate a deleted pod. */
    void replaceIfUnmodelled(StoredPod stored) {
        Pod pod = stored.pod();
        ObjectRef controller = pod.controller();
        if (controller != null
                && pod.isActive()
                && !pod.isControlledBy(ObjectKind.NODE)
                && Workload.Kind.of(controller).isEmpty()) {
            pods.put(StoredPod.pending(
                    pod, freePodName(ObjectRef.of(controller.kind(), pod.namespace(), controller.name())), 0));
        }
    }

    /** Which nodes a DaemonSet runs on follows from which there are. */
    void join(Node joining) {
        nodes.put(joining.name(), joining);
        touchedNodes.add(joining.name());
        workloads.forEach((ref, stored) -> {
            if (stored.workload().kind() == Workload.Kind.DAEMON_SET) {
                toReconcile.add(ref);
            }
        });
    }

    Optional<StoredWorkload> workloadOf(Pod pod) {
        return Optional.ofNullable(pod.controller()).map(workloads::get);
    }

    Instant after(Timing timing) {
        return now.plus(conditions.of(timing));
    }

    Instant ago(Timing timing) {
        return now.minus(conditions.of(timing));
    }

    String freePodName(ObjectRef controller) {
        String namespace = requireNonNull(controller.namespace());
        return freeName(
                suffix -> controller.name() + "-" + suffix,
                name -> pods.named(namespace, name).isPresent());
    }

    String freeNodeName(String prefix) {
        return freeName(suffix -> prefix + suffix + ".compute.internal", nodes::containsKey);
    }

    /** The copy of a sandbox counts from the start again, and has the names that the original gave out. */
    private String freeName(UnaryOperator<String> naming, Predicate<String> taken) {
        String name;
        do {
            name = naming.apply(nextSuffix());
        } while (taken.test(name));
        return name;
    }

    private String nextSuffix() {
        return Long.toString(Character.MAX_RADIX * 50_000L + serial++, Character.MAX_RADIX);
    }

    private void touchControllerOf(StoredPod stored) {
        workloadOf(stored.pod())
                .ifPresent(owner -> toReconcile.add(owner.workload().ref()));
    }
}
