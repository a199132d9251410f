package dev.upshift.sandbox.memory;

import dev.upshift.catalog.Catalog;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Version;
import dev.upshift.model.aws.FargateProfile;
import dev.upshift.model.controller.Crd;
import dev.upshift.model.controller.LogLine;
import dev.upshift.model.controller.RolePermissions;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.Inventory;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.Workload;
import dev.upshift.port.BackupPort;
import dev.upshift.port.HelmPort;
import dev.upshift.port.HelmStoragePort;
import dev.upshift.port.IamPort;
import dev.upshift.port.KarpenterPort;
import dev.upshift.port.KubePort;
import dev.upshift.port.LeasePort;
import dev.upshift.sandbox.fleet.AddonWorkload;
import dev.upshift.sandbox.fleet.Contents;
import dev.upshift.sandbox.fleet.Holdout;
import dev.upshift.sandbox.fleet.NodeFleet;
import dev.upshift.sandbox.spec.SandboxBehaviour;
import dev.upshift.sandbox.spec.Timing;
import dev.upshift.sandbox.spec.WorkingNodes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The in-memory backend under the EKS model. After every change its controllers and its scheduler run until nothing
 * changes.
 */
public final class MemoryFleet implements NodeFleet {
    private final Store store;
    private final Controllers controllers;
    private final Scheduler scheduler;
    private final Containers containers;
    private final Evictions evictions;
    private final OperatorModel operators;
    private final MemoryKubeWriter api;
    private final MemoryHelm helm;

    public MemoryFleet(FleetState state, SandboxBehaviour conditions, Instant now, Catalog catalog) {
        store = new Store(state, conditions, now, catalog);
        controllers = new Controllers(store);
        scheduler = new Scheduler(store);
        containers = new Containers(store);
        evictions = new Evictions(store, controllers);
        operators = new OperatorModel(store);
        api = new MemoryKubeWriter(store, controllers, evictions, conditions, this);
        helm = new MemoryHelm(api, conditions, this::settle);
    }

    public FleetState save() {
        return store.save();
    }

    public KubePort.Writer kube() {
        return api;
    }

    public KarpenterPort.Writer karpenter() {
        return new MemoryKarpenter(api, this);
    }

    public HelmStoragePort.Writer helmStorage() {
        return new MemoryHelmStorage(api);
    }

    public IamPort iam() {
        return new MemoryIam(store.controllers);
    }

    public MemoryInventory inventory() {
        return new MemoryInventory(store);
    }

    public HelmPort.Writer helm() {
        return helm;
    }

    /** Upgrades a component's workloads to a release, as their owner would. */
    public void upgrade(String component, Version to) {
        List.copyOf(store.workloads.values()).stream()
                .filter(stored ->
                        store.catalog.runs(component, stored.workload().template()))
                .forEach(stored -> store.setImages(
                        stored,
                        stored.workload().template().images().stream()
                                .map(image -> MemoryHelm.retag(store.catalog, image, to))
                                .toList()));
        settle();
    }

    /** Lets the role do anything. */
    public void grantAll(String roleArn) {
        store.controllers.roles.computeIfPresent(
                roleArn, (unused, role) -> new RolePermissions(role.workload(), roleArn, List.of(), List.of()));
    }

    /** Leaves nothing that depends on Karpenter's beta APIs. */
    public void finishKarpenterMigration() {
        store.controllers.crds.replaceAll((name, crd) -> crd.group().startsWith("karpenter.")
                ? new Crd(name, crd.owner(), crd.release(), List.of("v1"), false, crd.version())
                : crd);
        store.controllers.pools.replaceAll((name, pool) -> pool.namingClassFully());
    }

    @Override
    public boolean steers(NodeSet nodes) {
        return nodes.compute() == Compute.KARPENTER && store.controllers.pools.containsKey(nodes.name());
    }

    @Override
    public Optional<String> podIdentityRole(String namespace, String serviceAccount) {
        return new MemoryIam(store.controllers).podIdentityRole(namespace, serviceAccount);
    }

    @Override
    public List<String> openReservations() {
        return store.controllers.openReservations;
    }

    /** Permanently terminates a bare pod, or the pods of a Job or an operator. */
    public void dismiss(ObjectRef tenant) {
        store.pods.all().stream()
                .filter(stored -> stored.pod().controllerOrSelf().equals(tenant))
                .toList()
                .forEach(store::delete);
        settle();
    }

    /** Has the workload's pods log an error now. Logs are not saved. */
    public void logError(ObjectRef workload, String message) {
        api.logs.computeIfAbsent(workload, unused -> new ArrayList<>()).add(new LogLine(store.now, message));
    }

    @Override
    public void deletePodsOf(String profile) {
        store.pods.all().stream()
                .filter(stored -> stored.pod().node() != null
                        && profile.equals(stored.pod().labels().get(FargateProfile.POD_LABEL)))
                .toList()
                .forEach(store::terminate);
        settle();
    }

    @Override
    public Set<String> readyAddresses() {
        return store.pods.all().stream()
                .filter(stored -> stored.pod().isServing())
                .map(StoredPod::address)
                .collect(Collectors.toSet());
    }

    public LeasePort.Writer lease() {
        return api;
    }

    /** As {@code kubectl delete lease} would. */
    public void deleteLease() {
        store.lease = null;
    }

    public BackupPort.Writer backups() {
        return api;
    }

    @Override
    public void runControlPlane(KubeVersion version) {
        if (!store.server.version().equals(version)) {
            store.server = new FleetState.Server(version, store.after(Timing.API_SERVER_SWAP));
        }
    }

    @Override
    public boolean serves(KubeVersion version) {
        return store.server.version().equals(version) && !store.now.isBefore(store.server.servesAt());
    }

    @Override
    public void runFargate(List<FargateProfile> profiles, KubeVersion kubelet) {
        store.fargate = new FleetState.Fargate(profiles, kubelet);
    }

    @Override
    public void deploy(Contents contents) {
        store.add(contents.budgets(), contents.claims(), contents.loadBalancers());
        store.extras = store.extras.plus(contents.extras());
        contents.workloads().forEach(workload -> store.write(StoredWorkload.of(workload, store.now)));
        contents.pods().forEach(pod -> store.write(StoredPod.pending(pod, pod.name(), 0)));
        settle();
    }

    @Override
    public void join(Node node) {
        store.join(node);
        settle();
    }

    @Override
    public void noteAmiRelease(String node, String release) {
        store.amiReleases.put(node, release);
    }

    @Override
    public List<Node> nodes() {
        return List.copyOf(store.nodes.values());
    }

    @Override
    public Optional<Node> node(String name) {
        return Optional.ofNullable(store.nodes.get(name));
    }

    @Override
    public List<Pod> podsOn(String node) {
        return store.pods.on(node).stream()
                .map(stored -> stored.seenAt(store.now))
                .toList();
    }

    @Override
    public void cordon(String name) {
        store.nodes.computeIfPresent(name, (unused, node) -> node.with(true, node.labels()));
    }

    @Override
    public List<Holdout> evictPods(String node, boolean force) {
        Map<String, String> refusals = new HashMap<>();
        for (StoredPod stored : evictableOn(node)) {
            if (force || stored.pod().terminating()) {
                store.terminate(stored);
            } else {
                evictions.evict(stored).ifPresent(why -> refusals.put(stored.key(), why));
            }
        }
        settle();
        return evictableOn(node).stream()
                .map(stored -> new Holdout(
                        stored.pod().ref(),
                        refusals.getOrDefault(
                                stored.key(),
                                stored.pod().terminating() ? "it is terminating" : "it has just been placed there")))
                .toList();
    }

    @Override
    public void remove(String node) {
        store.nodes.remove(node);
        store.amiReleases.remove(node);
        for (StoredPod stored : store.pods.on(node)) {
            store.delete(stored);
            store.replaceIfUnmodelled(stored);
        }
        settle();
    }

    @Override
    public void installAddon(AddonWorkload addon) {
        AddonWorkload before = store.addons.put(addon.name(), addon);
        StoredWorkload stored = store.workloads.get(addon.workload());
        if (stored == null) {
            store.write(StoredWorkload.of(MemoryAddonObjects.workloadOf(addon), store.now));
        } else if (!addon.equals(before)) {
            Workload workload = stored.workload();
            store.write(stored.revised(
                    MemoryAddonObjects.withImage(workload.template(), addon.image()),
                    MemoryAddonObjects.replicasOf(addon, workload.replicas().desired()),
                    workload.restartMark(),
                    store.now));
        }
        settle();
    }

    @Override
    public Optional<AddonWorkload> addon(String name) {
        return Optional.ofNullable(store.addons.get(name));
    }

    @Override
    public boolean hasRolledOut(String addon) {
        return addon(addon)
                .map(installed -> store.workloads.get(installed.workload()))
                .map(controllers::withStatus)
                .filter(workload -> workload.rollout().state() == Workload.RolloutState.FINISHED)
                .isPresent();
    }

    @Override
    public void advance(Instant now) {
        for (Instant round = Karpenter.roundAfter(store.now);
                !store.controllers.pools.isEmpty() && !round.isAfter(now);
                round = Karpenter.roundAfter(round)) {
            advancePods(round);
            new Karpenter(store, this).advance();
        }
        advancePods(now);
    }

    private void advancePods(Instant now) {
        operators.noticeCordons();
        for (Optional<Instant> due = store.pods.nextDue();
                due.isPresent() && !due.get().isAfter(now);
                due = store.pods.nextDue()) {
            store.now = due.get();
            store.pods.dueAt(store.now).forEach(this::carryOut);
            settle();
        }
        store.now = now;
    }

    /** Tells the watcher each change in the number of a workload's Ready pods, as it happens. */
    public void watch(PodCountWatcher watcher) {
        store.pods.watch((workload, ready) -> watcher.changed(workload, ready, store.now));
    }

    /** Tells the watcher how many of a workload's pods are crashing, each time that another begins to. */
    public void watchCrashes(PodCountWatcher watcher) {
        store.crashWatcher = (workload, crashing) -> watcher.changed(workload, crashing, store.now);
    }

    public interface PodCountWatcher {
        void changed(ObjectRef workload, int pods, Instant at);
    }

    public void setInventory(Inventory inventory) {
        store.inventory = inventory;
    }

    /** Makes the workload's pods crash, now and whenever they start, or stops them from crashing. */
    public void setCrashing(ObjectRef workload, boolean crashing) {
        containers.change(workload, stored -> stored.crashing(crashing));
        settle();
    }

    /** Makes the workload's pods crash on all nodes but these, now and whenever they start. {@code null} lifts that limit. */
    public void setWorkingNodes(ObjectRef workload, @Nullable WorkingNodes nodes) {
        containers.change(workload, stored -> stored.workingOn(nodes));
        settle();
    }

    /** An operator may have changed the pod at this same instant, so it is looked up again. */
    private void carryOut(StoredPod listed) {
        store.pods
                .named(listed.pod().namespace(), listed.pod().name())
                .filter(stored -> store.now.equals(stored.due()))
                .ifPresent(stored -> {
                    if (OperatorModel.isRunning(stored.pod())) {
                        operators.act(stored);
                    } else {
                        containers.finishStartOrStop(stored);
                    }
                });
    }

    private List<StoredPod> evictableOn(String node) {
        return store.pods.on(node).stream()
                .filter(stored -> !stored.pod().staysWithNode())
                .toList();
    }

    Store store() {
        return store;
    }

    void settle() {
        controllers.reconcileChanged();
        scheduler.placeWaitingPods();
        operators.noticeCordons();
    }
}
