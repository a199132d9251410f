package dev.upshift.sandbox.memory;

import static java.util.Objects.requireNonNull;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.controller.Crd;
import dev.upshift.model.controller.Installation;
import dev.upshift.model.controller.LogLine;
import dev.upshift.model.controller.MetricUse;
import dev.upshift.model.kube.AddonInstall;
import dev.upshift.model.kube.CronJob;
import dev.upshift.model.kube.DisruptionBudget;
import dev.upshift.model.kube.EniConfig;
import dev.upshift.model.kube.Interception.Write;
import dev.upshift.model.kube.Inventory;
import dev.upshift.model.kube.LabelSelector;
import dev.upshift.model.kube.LoadBalancer;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.Service;
import dev.upshift.model.kube.VolumeClaim;
import dev.upshift.model.kube.Workload;
import dev.upshift.port.BackupPort;
import dev.upshift.port.KubePort;
import dev.upshift.port.LeasePort;
import dev.upshift.port.PortException;
import dev.upshift.sandbox.spec.Fault;
import dev.upshift.sandbox.spec.Quirk;
import dev.upshift.sandbox.spec.SandboxBehaviour;
import dev.upshift.store.Json;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The in-memory cluster's API server. Reads may come from several threads at once, but never beside a change. */
class MemoryApi implements KubePort, LeasePort.Writer, BackupPort.Writer {
    private static final String RETRY = "Try again.";

    final Store store;
    private final Controllers controllers;
    final Evictions evictions;
    private final SandboxBehaviour conditions;

    final Map<ObjectRef, List<LogLine>> logs = new HashMap<>();

    MemoryApi(Store store, Controllers controllers, Evictions evictions, SandboxBehaviour conditions) {
        this.store = store;
        this.controllers = controllers;
        this.evictions = evictions;
        this.conditions = conditions;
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
        return reach().pods.all().stream()
                .map(stored -> stored.seenAt(store.now))
                .toList();
    }

    @Override
    public List<Pod> podsIn(String namespace) {
        return reach().pods.in(namespace).stream()
                .map(stored -> stored.seenAt(store.now))
                .toList();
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
    public List<DisruptionBudget> pdbs() {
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
    public Optional<Boolean> failsClosed(ObjectRef configuration, String webhook) {
        return reach().inventory.webhooks().stream()
                .filter(known -> known.configuration().name().equals(configuration.name())
                        && known.name().equals(webhook))
                .map(known -> !store.openWebhooks.contains(webhook))
                .findFirst();
    }

    @Override
    public List<CronJob> cronJobs() {
        return reach().extras.cronJobs();
    }

    @Override
    public List<Service> services() {
        return reach().extras.services();
    }

    @Override
    public Map<String, String> readyEndpoints(ObjectRef ref) {
        return services().stream()
                .filter(service -> service.ref().equals(ref))
                .flatMap(service -> reach().pods.in(service.namespace()).stream()
                        .filter(stored -> stored.pod().isServing()
                                && Matching.selects(
                                        LabelSelector.of(service.selector()),
                                        stored.pod().labels())))
                .collect(Collectors.toMap(stored -> stored.pod().name(), StoredPod::address));
    }

    @Override
    public List<EniConfig> eniConfigs() {
        return reach().extras.eniConfigs();
    }

    @Override
    public boolean hasFargateLogging() {
        return reach().extras.fargateLogging();
    }

    @Override
    public List<String> mappedRoles() {
        return reach().extras.mappedRoles();
    }

    @Override
    public List<LogLine> errorsOf(ObjectRef pod, Instant since) {
        return reach().pods.named(requireNonNull(pod.namespace()), pod.name()).stream()
                .flatMap(stored -> logs.getOrDefault(stored.pod().controllerOrSelf(), List.of()).stream())
                .filter(line -> !line.at().isBefore(since))
                .toList();
    }

    @Override
    public Optional<Installation> installation(ObjectRef workload) {
        return reach().controllers.installations.stream()
                .filter(installation -> installation.workload().equals(workload))
                .findFirst();
    }

    @Override
    public List<Installation> gitOpsInstallations(Set<ObjectRef> workloads) {
        return reach().controllers.installations.stream()
                .filter(found -> found.deliveredBy() != null && workloads.contains(found.workload()))
                .toList();
    }

    @Override
    public List<Crd> crds() {
        return List.copyOf(reach().controllers.crds.values());
    }

    @Override
    public List<MetricUse> metricUses() {
        return reach().controllers.metricUses;
    }

    @Override
    public List<JsonNode> export(List<String> crdGroups) {
        Stream<Object> karpenters = crdGroups.contains("karpenter.sh")
                ? Stream.concat(
                        reach().controllers.classes.values().stream(), PoolRoom.poolsWithStatus(reach()).stream())
                : Stream.empty();
        return Stream.concat(crds().stream().filter(crd -> crdGroups.contains(crd.group())), karpenters)
                .<JsonNode>map(Json.MAPPER::valueToTree)
                .toList();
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
