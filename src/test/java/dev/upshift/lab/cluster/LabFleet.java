package dev.upshift.lab.cluster;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.aws.FargateProfile;
import dev.upshift.model.kube.LoadBalancer;
import dev.upshift.model.kube.Node;
import dev.upshift.sandbox.fleet.AddonWorkload;
import dev.upshift.sandbox.fleet.Contents;
import dev.upshift.sandbox.fleet.Holdout;
import dev.upshift.sandbox.fleet.NodeFleet;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The nodes, evictions and add-ons that the model of EKS asks for, on a real control plane. */
public final class LabFleet implements NodeFleet, AutoCloseable {
    /** Pods with this label turn Ready only on Fargate. */
    public static final String NEEDS_FARGATE = "lab-needs-fargate";

    /** Pods with this label turn Ready only while a pod runs whose label {@code app} has the same value. */
    public static final String NEEDS_APP = "lab-needs-app";

    private static final String NODES = "/api/v1/nodes";

    private final ControlPlane controlPlane;
    private final Api api;
    private final Fargate fargate;
    private final Mirror pods;
    private final Kubelets agents;
    private final Loop kubelets;
    private final Deque<Runnable> pending = new ArrayDeque<>();
    private final Map<String, AddonWorkload> addons = new HashMap<>();
    private final List<Eviction> evictions = new CopyOnWriteArrayList<>();
    private List<Node> nodes = List.of();
    private @Nullable KubeVersion wanted;

    /** One call of the Eviction API, and whether the server granted it. */
    public record Eviction(ObjectRef pod, boolean granted) {}

    public LabFleet(ControlPlane controlPlane) {
        this.controlPlane = controlPlane;
        api = controlPlane.api();
        fargate = new Fargate(controlPlane);
        pods = new Mirror(api, "/api/v1/pods", all -> {});
        agents = new Kubelets(api);
        kubelets = new Loop("kubelets", () -> {
            if (controlPlane.serving().isPresent()) {
                fargate.sync(pods.items());
                agents.sync(pods.items());
            }
        });
    }

    @Override
    public void runControlPlane(KubeVersion version) {
        if (!version.equals(wanted)) {
            wanted = version;
            controlPlane.run(version);
        }
    }

    @Override
    public boolean serves(KubeVersion version) {
        return ask(() -> api.find("/version").orElseThrow().path("gitVersion").asString())
                .map(KubeVersion::parse)
                .equals(Optional.of(version));
    }

    @Override
    public void runFargate(List<FargateProfile> profiles, KubeVersion kubelet) {
        fargate.run(profiles, kubelet);
        if (!profiles.isEmpty()) {
            change(() -> api.create(fargate.webhookConfiguration()));
        }
    }

    @Override
    public void deploy(Contents contents) {
        UserObjects.of(contents).forEach(object -> change(() -> api.create(object)));
        for (LoadBalancer balancer : contents.loadBalancers()) {
            JsonNode service = UserObjects.balancer(balancer);
            change(() -> api.patch(Api.pathOf(service) + "/status", service));
        }
    }

    @Override
    public void join(Node node) {
        change(() -> api.create(NodeObjects.object(node, controlPlane.webhooks().port())));
    }

    @Override
    public List<Node> nodes() {
        ask(() -> api.list(NODES))
                .ifPresent(objects ->
                        nodes = objects.stream().map(NodeObjects::node).toList());
        return nodes;
    }

    @Override
    public Optional<Node> node(String name) {
        return nodes().stream().filter(node -> node.name().equals(name)).findFirst();
    }

    @Override
    public void cordon(String node) {
        change(() -> api.patch(NODES + "/" + node, YamlTemplates.object("spec: {unschedulable: true}")));
    }

    @Override
    public List<Holdout> evictPods(String node, boolean force) {
        return ask(() -> evictable(podObjectsOn(node), node)
                        .map(pod -> new Holdout(ref(pod), evict(pod, force)))
                        .toList())
                .orElseGet(() -> evictable(pods.items(), node)
                        .map(pod -> new Holdout(ref(pod), "the API server does not answer"))
                        .toList());
    }

    private static Stream<JsonNode> evictable(List<JsonNode> pods, String node) {
        return pods.stream()
                .filter(pod -> pod.at("/spec/nodeName").asString("").equals(node))
                .filter(pod ->
                        !pod.at("/metadata/ownerReferences/0/kind").asString("").matches("DaemonSet|Node"));
    }

    /** Returns why the pod is still there. */
    private String evict(JsonNode pod, boolean force) {
        if (pod.path("metadata").has("deletionTimestamp")) {
            return "it is terminating";
        }
        JsonNode eviction =
                YamlTemplates.object("{apiVersion: policy/v1, kind: Eviction, metadata: {name: %s}}", Api.name(pod));
        Api.Answer answer = api.send("POST", Api.podPath(pod) + "/eviction", eviction);
        JsonNode status = answer.require(404, 409, 429);
        evictions.add(new Eviction(ref(pod), answer.status() == 201));
        if (force && answer.status() == 429) {
            api.delete(Api.podPath(pod), YamlTemplates.object("{}"));
        }
        return status.at("/details/causes/0/message").asString("it is terminating");
    }

    @Override
    public void deletePodsOf(String profile) {
        change(() -> api.list("/api/v1/pods?labelSelector=" + FargateProfile.POD_LABEL + "%3D" + profile)
                .forEach(pod -> api.delete(Api.podPath(pod), YamlTemplates.object("{}"))));
    }

    @Override
    public Set<String> readyAddresses() {
        return pods.items().stream()
                .flatMap(pod -> pod.at("/status/podIP").asStringOpt().stream())
                .collect(Collectors.toSet());
    }

    /** From now on only these pods crash. The test is given a pod's label {@code app}, and the name of its node. */
    public void crash(BiPredicate<String, String> pods) {
        agents.crash(pod -> pods.test(
                pod.at("/metadata/labels/app").asString(""),
                pod.at("/spec/nodeName").asString()));
    }

    public List<Eviction> evictions() {
        return List.copyOf(evictions);
    }

    @Override
    public void remove(String node) {
        change(() -> {
            api.delete(NODES + "/" + node, YamlTemplates.object("{}"));
            podObjectsOn(node).forEach(pod -> Kubelets.end(api, pod));
        });
    }

    @Override
    public void installAddon(AddonWorkload addon) {
        addons.put(addon.name(), addon);
        AddonManifests.of(addon).all().forEach(object -> change(() -> api.put(object)));
    }

    @Override
    public Optional<AddonWorkload> addon(String name) {
        return Optional.ofNullable(addons.computeIfPresent(
                name,
                (unused, known) -> ask(() -> AddonManifests.read(api, known)).orElse(known)));
    }

    @Override
    public boolean hasRolledOut(String addon) {
        return Optional.ofNullable(addons.get(addon))
                .map(known -> Api.pathOf(UserObjects.object("apps/v1", known.workload())))
                .flatMap(path -> ask(() -> hasRolledOut(api.find(path).orElseThrow())))
                .orElse(false);
    }

    /** Whether every change has been made and every workload has all its pods ready. */
    public boolean hasSettled() {
        return ask(() -> Stream.of("deployments", "daemonsets", "statefulsets")
                        .flatMap(kind -> api.list("/apis/apps/v1/" + kind).stream())
                        .allMatch(LabFleet::hasRolledOut))
                .orElse(false);
    }

    private static boolean hasRolledOut(JsonNode workload) {
        JsonNode status = workload.path("status");
        boolean daemonSet = status.has("desiredNumberScheduled");
        int desired = (daemonSet ? status.path("desiredNumberScheduled") : workload.at("/spec/replicas")).asInt();
        Stream<String> counts = daemonSet
                ? Stream.of("updatedNumberScheduled", "numberAvailable")
                : Stream.of("replicas", "updatedReplicas", "availableReplicas");
        return status.path("observedGeneration").equals(workload.at("/metadata/generation"))
                && counts.allMatch(count -> status.path(count).asInt(0) == desired);
    }

    @Override
    public void advance(Instant now) {
        kubelets.requireWorking();
        catchUp();
    }

    private List<JsonNode> podObjectsOn(String node) {
        return api.list("/api/v1/pods?fieldSelector=spec.nodeName%3D" + node);
    }

    private static ObjectRef ref(JsonNode pod) {
        return ObjectRef.of("Pod", Api.namespace(pod), Api.name(pod));
    }

    private void change(Runnable change) {
        pending.add(change);
        catchUp();
    }

    /** Makes the changes that wait for the API server, in order. False while it is away. */
    private boolean catchUp() {
        if (controlPlane.serving().isEmpty()) {
            return false;
        }
        try {
            while (!pending.isEmpty()) {
                pending.element().run();
                pending.remove();
            }
            return true;
        } catch (Api.Away e) {
            return false;
        }
    }

    private <T> Optional<T> ask(Supplier<T> question) {
        try {
            return catchUp() ? Optional.of(question.get()) : Optional.empty();
        } catch (Api.Away e) {
            return Optional.empty();
        }
    }

    @Override
    public void close() {
        try (pods) {
            kubelets.close();
        }
    }
}
