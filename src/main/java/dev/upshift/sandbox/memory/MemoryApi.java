package dev.upshift.sandbox.memory;

import static java.util.Objects.requireNonNull;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.kube.AddonInstall;
import dev.upshift.model.kube.DisruptionBudget;
import dev.upshift.model.kube.Interception.Write;
import dev.upshift.model.kube.Inventory;
import dev.upshift.model.kube.LoadBalancer;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.VolumeClaim;
import dev.upshift.model.kube.Workload;
import dev.upshift.port.BackupPort;
import dev.upshift.port.KubePort;
import dev.upshift.port.LeasePort;
import dev.upshift.port.PortException;
import dev.upshift.sandbox.spec.Conditions;
import dev.upshift.sandbox.spec.Fault;
import dev.upshift.sandbox.spec.Quirk;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The in-memory cluster's API server. Reads may come from several threads at once, but never beside a change. */
final class MemoryApi implements KubePort, LeasePort, BackupPort {
    private static final String RETRY = "Try again.";

    private final Store store;
    private final Controllers controllers;
    private final Evictions evictions;
    private final Conditions conditions;
    private final Runnable settle;

    MemoryApi(Store store, Controllers controllers, Evictions evictions, Conditions conditions, Runnable settle) {
        this.store = store;
        this.controllers = controllers;
        this.evictions = evictions;
        this.conditions = conditions;
        this.settle = settle;
    }

    @Override
    public KubeVersion serverVersion() {
        return reach().server.version();
    }

    @Override
    public List<Node> nodes() {
        return List.copyOf(reach().nodes.values());
    }

    @Override
    public List<Pod> pods() {
        return reach().pods.all().stream().map(StoredPod::pod).toList();
    }

    @Override
    public List<Pod> podsIn(String namespace) {
        return reach().pods.in(namespace).stream().map(StoredPod::pod).toList();
    }

    @Override
    public List<Workload> workloads() {
        return reach().workloads.values().stream().map(controllers::withStatus).toList();
    }

    @Override
    public Optional<Workload> workload(ObjectRef ref) {
        return Optional.ofNullable(reach().workloads.get(ref)).map(controllers::withStatus);
    }

    @Override
    public List<DisruptionBudget> budgets() {
        return reach().budgets.all().stream().map(evictions::withStatus).toList();
    }

    @Override
    public List<VolumeClaim> claims() {
        return List.copyOf(reach().claims.values());
    }

    @Override
    public List<LoadBalancer> loadBalancers() {
        return List.copyOf(reach().loadBalancers.values());
    }

    @Override
    public Inventory inventory(Inventory.Part part) {
        return new MemoryInventory(reach()).read(part);
    }

    @Override
    public Optional<AddonInstall> addonInstall(DefaultAddon addon) {
        return Optional.ofNullable(reach().addons.get(addon.addonName()))
                .map(found -> new AddonInstall(addon, found.image(), found.owner(), found.roleArn(), found.settings()));
    }

    @Override
    public JsonNode exportAddon(DefaultAddon addon) {
        return MemoryAddonObjects.export(Optional.ofNullable(reach().addons.get(addon.addonName()))
                .orElseThrow(() -> notFound(addon.workload())));
    }

    @Override
    public void restart(ObjectRef ref, String mark, Instant at) {
        StoredWorkload stored = Optional.ofNullable(reach().workloads.get(ref)).orElseThrow(() -> notFound(ref));
        Workload workload = stored.workload();
        if (workload.rollout().paused()) {
            throw new PortException(
                    PortException.Kind.REFUSED, ref + " is paused, so it cannot be restarted.", "Resume it first.");
        }
        store.write(stored.revised(workload.template(), workload.replicas().desired(), mark, store.now));
        settle.run();
    }

    @Override
    public void cordon(List<String> nodes, String mark) {
        nodes.forEach(name -> setCordon(name, mark));
    }

    @Override
    public void uncordon(List<String> nodes) {
        nodes.forEach(name -> setCordon(name, null));
        settle.run();
    }

    private void setCordon(String name, @Nullable String mark) {
        reach().nodes.computeIfPresent(name, (unused, node) -> {
            admit(Write.NODE, null, node.labels());
            Map<String, String> labels = new TreeMap<>(node.labels());
            labels.compute(Node.CORDON_MARK, (key, old) -> mark);
            return node.with(mark != null, Map.copyOf(labels));
        });
    }

    @Override
    public void deletePods(List<ObjectRef> pods) {
        pods.forEach(pod -> reach().pods
                .named(requireNonNull(pod.namespace()), pod.name())
                .ifPresent(stored -> {
                    admit(Write.POD_DELETION, pod.namespace(), stored.pod().labels());
                    store.terminate(stored);
                }));
        settle.run();
    }

    @Override
    public void scale(ObjectRef ref, int replicas) {
        StoredWorkload scaled = Optional.ofNullable(reach().workloads.get(ref)).orElseThrow(() -> notFound(ref));
        admit(Write.SCALING, ref.namespace(), scaled.workload().podLabels());
        store.write(scaled.scaled(replicas));
        store.pods.of(ref).stream()
                .filter(stored -> stored.pod().isActive())
                .skip(replicas)
                .forEach(store::terminate);
        settle.run();
    }

    @Override
    public Optional<Boolean> failsClosed(ObjectRef configuration, String webhook) {
        return reach().inventory.webhooks().stream()
                .filter(known -> known.configuration().name().equals(configuration.name())
                        && known.name().equals(webhook))
                .map(known -> !store.openWebhooks.contains(webhook))
                .findFirst();
    }

    @Override
    public void setFailsClosed(ObjectRef configuration, String webhook, boolean closed) {
        if (closed) {
            reach().openWebhooks.remove(webhook);
        } else {
            reach().openWebhooks.add(webhook);
        }
    }

    @Override
    public Optional<Lease> read() {
        return Optional.ofNullable(reach().lease);
    }

    @Override
    public Lease create(Content content) {
        if (read().isPresent()) {
            throw new PortException(PortException.Kind.CONFLICT, "The Lease exists already.", RETRY);
        }
        return keep(new Lease("1", content));
    }

    @Override
    public Lease replace(String revision, Content content) {
        Lease present = read().filter(lease -> lease.revision().equals(revision))
                .orElseThrow(() -> new PortException(PortException.Kind.CONFLICT, "The Lease has changed.", RETRY));
        return present.content().equals(content)
                ? present
                : keep(new Lease(Long.toString(Long.parseLong(revision) + 1), content));
    }

    @Override
    public Optional<String> read(String name) {
        return Optional.ofNullable(reach().backups.get(name));
    }

    @Override
    public void create(String name, String content) {
        admit(Write.BACKUP_SECRET, AdmissionWebhooks.SYSTEM, AdmissionWebhooks.UPSHIFT_LABELS);
        if (reach().backups.putIfAbsent(name, content) != null) {
            throw new PortException(PortException.Kind.CONFLICT, "The Secret " + name + " exists already.", RETRY);
        }
    }

    void admit(Write write, @Nullable String namespace, Map<String, String> labels) {
        new AdmissionWebhooks(reach()).admit(write, namespace, labels);
    }

    private Lease keep(Lease lease) {
        admit(Write.LEASE, AdmissionWebhooks.SYSTEM, AdmissionWebhooks.UPSHIFT_LABELS);
        store.lease = lease;
        return lease;
    }

    Store reach() {
        boolean swapping =
                conditions.quirks().has(Quirk.API_SERVER_AWAY) && store.now.isBefore(store.server.servesAt());
        if (swapping || conditions.has(Fault.API_OUTAGE)) {
            throw new PortException(PortException.Kind.UNAVAILABLE, "The API server does not answer.", RETRY);
        }
        return store;
    }

    static PortException notFound(ObjectRef ref) {
        return new PortException(PortException.Kind.NOT_FOUND, ref + " does not exist.", "Make a new plan.");
    }
}
