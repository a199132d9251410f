package dev.upshift.kube;

import dev.upshift.kube.client.ApiResource;
import dev.upshift.kube.client.ApiServer;
import dev.upshift.kube.client.KubeFields;
import dev.upshift.kube.client.Lists;
import dev.upshift.kube.client.Request;
import dev.upshift.kube.mapping.NodeMapper;
import dev.upshift.kube.mapping.ObjectMapping;
import dev.upshift.kube.mapping.PodMapper;
import dev.upshift.kube.mapping.WorkloadMapper;
import dev.upshift.model.DefaultAddon;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.kube.AddonInstall;
import dev.upshift.model.kube.DisruptionBudget;
import dev.upshift.model.kube.Inventory;
import dev.upshift.model.kube.LoadBalancer;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.VolumeClaim;
import dev.upshift.model.kube.Workload;
import dev.upshift.port.KubePort;
import dev.upshift.port.PortException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The cluster's objects, read from a real API server. */
final class KubeAdapter implements KubePort {
    static final String RESTARTED_AT = "kubectl.kubernetes.io/restartedAt";

    private final ApiServer server;
    private final Lists lists;

    KubeAdapter(ApiServer server) {
        this.server = server;
        this.lists = new Lists(server);
    }

    @Override
    public KubeVersion serverVersion() {
        return NodeMapper.version(KubeFields.text(server.call(Request.version()), "gitVersion"), "The API server");
    }

    @Override
    public List<Node> nodes() {
        return lists.read(ApiResource.NODES, null, new NodeMapper()::node);
    }

    @Override
    public List<Pod> pods() {
        return lists.readAll(ApiResource.PODS, null, new PodMapper()::pod);
    }

    @Override
    public List<Pod> podsIn(String namespace) {
        return lists.readAll(ApiResource.PODS, namespace, new PodMapper()::pod);
    }

    @Override
    public List<Workload> workloads() {
        List<Workload> workloads = new ArrayList<>();
        for (Workload.Kind kind : Workload.Kind.values()) {
            workloads.addAll(lists.readAll(ApiResource.of(kind), null, item -> WorkloadMapper.workload(kind, item)));
        }
        return List.copyOf(workloads);
    }

    @Override
    public Optional<Workload> workload(ObjectRef ref) {
        return Workload.Kind.of(ref)
                .flatMap(kind -> server.find(ApiResource.of(kind), ref.namespace(), ref.name())
                        .map(object -> WorkloadMapper.workload(kind, object)));
    }

    @Override
    public List<DisruptionBudget> budgets() {
        return lists.readAll(ApiResource.POD_DISRUPTION_BUDGETS, null, ObjectMapping::budget);
    }

    @Override
    public List<VolumeClaim> claims() {
        Map<String, ObjectMapping.Place> places = lists
                .readAll(
                        ApiResource.PERSISTENT_VOLUMES,
                        null,
                        volume -> Map.entry(KubeFields.name(volume), ObjectMapping.place(volume)))
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
        return lists.readAll(ApiResource.PERSISTENT_VOLUME_CLAIMS, null, claim -> ObjectMapping.claim(claim, places));
    }

    @Override
    public Inventory inventory(Inventory.Part part) {
        return new InventoryReader(server).read(part);
    }

    @Override
    public List<LoadBalancer> loadBalancers() {
        List<LoadBalancer> services = lists.read(ApiResource.SERVICES, null, ObjectMapping::serviceBalancer);
        List<LoadBalancer> ingresses =
                lists.readAll(ApiResource.INGRESSES, null, ingress -> ObjectMapping.balancer("Ingress", ingress));
        return Stream.concat(services.stream(), ingresses.stream()).toList();
    }

    @Override
    public Optional<AddonInstall> addonInstall(DefaultAddon addon) {
        return AddonObjects.read(server, addon).map(AddonObjects::install);
    }

    @Override
    public JsonNode exportAddon(DefaultAddon addon) {
        ObjectNode list = KubeFields.object().put("apiVersion", "v1").put("kind", "List");
        ArrayNode items = list.putArray("items");
        AddonObjects.read(server, addon).orElseThrow(() -> missing(addon.workload())).all().stream()
                .map(AddonObjects::reappliable)
                .forEach(items::add);
        return list;
    }

    @Override
    public void restart(ObjectRef ref, String mark, Instant at) {
        Workload workload = workload(ref).orElseThrow(() -> missing(ref));
        if (workload.rollout().paused()) {
            throw new PortException(
                    PortException.Kind.REFUSED,
                    ref + " is paused, so a restart would replace none of its pods.",
                    "Resume it with 'kubectl rollout resume -n " + ref.namespace() + " deployment/" + ref.name()
                            + "'.");
        }
        ObjectNode patch = KubeFields.object();
        patch.withObject("/spec/template/metadata/annotations")
                .put(RESTARTED_AT, at.truncatedTo(ChronoUnit.SECONDS).toString())
                .put(Workload.RESTART_MARK, mark);
        server.call(Request.patch(ApiResource.of(workload.kind()), ref.namespace(), ref.name(), patch));
    }

    @Override
    public void cordon(List<String> nodes, String mark) {
        new ClusterMutations(server).setCordons(nodes, mark);
    }

    @Override
    public void uncordon(List<String> nodes) {
        new ClusterMutations(server).setCordons(nodes, null);
    }

    @Override
    public void deletePods(List<ObjectRef> pods) {
        new ClusterMutations(server).deletePods(pods);
    }

    @Override
    public void scale(ObjectRef workload, int replicas) {
        new ClusterMutations(server).scale(workload, replicas);
    }

    @Override
    public Optional<Boolean> failsClosed(ObjectRef configuration, String webhook) {
        return new ClusterMutations(server).failsClosed(configuration, webhook);
    }

    @Override
    public void setFailsClosed(ObjectRef configuration, String webhook, boolean closed) {
        new ClusterMutations(server).setFailsClosed(configuration, webhook, closed);
    }

    private static PortException missing(ObjectRef ref) {
        return new PortException(
                PortException.Kind.NOT_FOUND,
                ref + " does not exist.",
                "If it was deleted on purpose, create a new plan.");
    }
}
