package dev.upshift.kube;

import dev.upshift.kube.client.ApiResource;
import dev.upshift.kube.client.ApiServer;
import dev.upshift.kube.client.KubeFields;
import dev.upshift.kube.client.ListedKind;
import dev.upshift.kube.client.Lists;
import dev.upshift.kube.client.Request;
import dev.upshift.kube.mapping.GitOpsSources;
import dev.upshift.kube.mapping.KarpenterObjects;
import dev.upshift.kube.mapping.NodeMapper;
import dev.upshift.kube.mapping.ObjectMapping;
import dev.upshift.kube.mapping.Owners;
import dev.upshift.kube.mapping.PodMapper;
import dev.upshift.kube.mapping.WorkloadMapper;
import dev.upshift.model.DefaultAddon;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Version;
import dev.upshift.model.controller.Crd;
import dev.upshift.model.controller.Delivery;
import dev.upshift.model.controller.Installation;
import dev.upshift.model.controller.LogLine;
import dev.upshift.model.controller.MetricUse;
import dev.upshift.model.controller.ReleaseHistory;
import dev.upshift.model.kube.AddonInstall;
import dev.upshift.model.kube.CronJob;
import dev.upshift.model.kube.DisruptionBudget;
import dev.upshift.model.kube.EniConfig;
import dev.upshift.model.kube.Inventory;
import dev.upshift.model.kube.LoadBalancer;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.Service;
import dev.upshift.model.kube.VolumeClaim;
import dev.upshift.model.kube.Workload;
import dev.upshift.port.KubePort;
import dev.upshift.port.PortException;
import dev.upshift.store.Json;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The cluster's objects, read from a real API server. */
class KubeAdapter implements KubePort {
    static final String RESTARTED_AT = "kubectl.kubernetes.io/restartedAt";

    static final String RELEASE_NAME = "meta.helm.sh/release-name";

    static final String RELEASE_NAMESPACE = "meta.helm.sh/release-namespace";

    private static final Pattern ROLE_ARN = Pattern.compile("arn:[\\w-]+:iam::\\d+:role/[\\w+=,.@/-]*[\\w+=.@-]");

    final ApiServer server;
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
    public List<DisruptionBudget> pdbs() {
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
        List<LoadBalancer> ingresses = lists.readAll(
                ApiResource.INGRESSES, null, ingress -> ObjectMapping.balancer(ObjectKind.INGRESS, ingress));
        return Stream.concat(services.stream(), ingresses.stream()).toList();
    }

    @Override
    public Optional<AddonInstall> addonInstall(DefaultAddon addon) {
        return AddonObjects.read(server, addon).map(AddonObjects::install);
    }

    @Override
    public JsonNode exportAddon(DefaultAddon addon) {
        AddonObjects objects = AddonObjects.read(server, addon).orElseThrow(() -> missing(addon.workload()));
        return Json.kubernetesList(
                objects.all().stream().map(AddonObjects::reappliable).toList());
    }

    @Override
    public Optional<Boolean> failsClosed(ObjectRef configuration, String webhook) {
        return server.find(resourceOf(configuration), null, configuration.name())
                .map(found -> KubeFields.where(found.path("webhooks"), "name", webhook))
                .filter(JsonNode::isObject)
                .map(found -> !KubeFields.text(found, "failurePolicy").equals("Ignore"));
    }

    @Override
    public List<CronJob> cronJobs() {
        return lists.readAll(ApiResource.CRON_JOBS, null, WorkloadMapper::cronJob);
    }

    @Override
    public List<Service> services() {
        // With instance targets, the load balancer registers nodes, so moving a pod does not change its targets.
        Map<String, List<String>> targetGroups = list(
                        ListedKind.whole("elbv2.k8s.aws", "targetgroupbindings", "TargetGroupBinding"),
                        (binding, ref) -> Optional.of(binding.path("spec"))
                                .filter(spec ->
                                        KubeFields.text(spec, "targetType").equals("ip")
                                                && spec.hasNonNull("targetGroupARN"))
                                .map(spec -> Map.entry(
                                        ref.namespace() + "/" + KubeFields.text(spec.path("serviceRef"), "name"),
                                        KubeFields.text(spec, "targetGroupARN"))))
                .stream()
                .collect(Collectors.groupingBy(
                        Map.Entry::getKey, Collectors.mapping(Map.Entry::getValue, Collectors.toList())));
        return lists.read(
                ApiResource.SERVICES,
                null,
                service -> Optional.of(KubeFields.strings(service.at("/spec/selector")))
                        .filter(selector -> !selector.isEmpty()
                                && !KubeFields.text(service.path("spec"), "type")
                                        .equals("ExternalName"))
                        .map(selector -> new Service(
                                KubeFields.namespace(service),
                                KubeFields.name(service),
                                selector,
                                targetGroups.getOrDefault(
                                        KubeFields.namespace(service) + "/" + KubeFields.name(service), List.of()))));
    }

    @Override
    public Map<String, String> readyEndpoints(ObjectRef service) {
        Map<String, String> addresses = new TreeMap<>();
        Request slices = Request.firstPage(ApiResource.ENDPOINT_SLICES, service.namespace())
                .labelled("kubernetes.io/service-name=" + service.name());
        lists.read(slices, slice -> Optional.of(slice.path("endpoints"))).stream()
                .flatMap(JsonNode::valueStream)
                .filter(endpoint -> endpoint.at("/conditions/ready").asBoolean(true))
                .forEach(endpoint -> addresses.putIfAbsent(
                        KubeFields.text(endpoint.path("targetRef"), "name"),
                        endpoint.at("/addresses/0").asString("")));
        return addresses;
    }

    @Override
    public List<EniConfig> eniConfigs() {
        return list(
                ListedKind.whole("crd.k8s.amazonaws.com", "eniconfigs", "ENIConfig"),
                (config, ref) ->
                        Optional.of(new EniConfig(ref.name(), KubeFields.text(config.path("spec"), "subnet"))));
    }

    @Override
    public boolean hasFargateLogging() {
        return server.find(ApiResource.CONFIG_MAPS, "aws-observability", "aws-logging")
                .isPresent();
    }

    @Override
    public List<String> mappedRoles() {
        return server.find(ApiResource.CONFIG_MAPS, "kube-system", "aws-auth").stream()
                .flatMap(map -> ROLE_ARN.matcher(KubeFields.text(map.path("data"), "mapRoles"))
                        .results())
                .map(match -> match.group())
                .toList();
    }

    @Override
    public List<LogLine> errorsOf(ObjectRef pod, Instant since) {
        return new LogReader(server).errorsOf(pod, since);
    }

    @Override
    public List<Installation> gitOpsInstallations(Set<ObjectRef> workloads) {
        DeliveryReader deliveries = DeliveryReader.forMany(server);
        Map<String, Set<ObjectRef>> byKind =
                workloads.stream().collect(Collectors.groupingBy(ObjectRef::kind, TreeMap::new, Collectors.toSet()));
        List<Installation> found = new ArrayList<>();
        byKind.forEach((kind, wanted) ->
                found.addAll(lists.read(ApiResource.of(wanted.iterator().next()), null, object -> {
                    ObjectRef ref = ObjectRef.of(kind, KubeFields.namespace(object), KubeFields.name(object));
                    return Optional.ofNullable(wanted.contains(ref) ? GitOpsSources.of(object) : null)
                            .map(source -> installationOf(ref, object, source, null, deliveries));
                })));
        return found;
    }

    private static String serviceAccountOf(JsonNode owner) {
        JsonNode spec = owner.path("spec");
        return (spec.has("jobTemplate") ? spec.at("/jobTemplate/spec") : spec)
                .at("/template/spec/serviceAccountName")
                .asString("default");
    }

    @Override
    public Optional<Installation> installation(ObjectRef workload) {
        return server.find(ApiResource.of(workload), workload.namespace(), workload.name())
                .map(found -> {
                    String account = serviceAccountOf(found);
                    // Uses a list request, because outside kube-system the read permissions grant only list.
                    List<String> roles = lists.read(
                            ApiResource.SERVICE_ACCOUNTS,
                            workload.namespace(),
                            object -> Optional.ofNullable(KubeFields.optionalText(
                                            object.at("/metadata/annotations"), "eks.amazonaws.com/role-arn"))
                                    .filter(role -> KubeFields.name(object).equals(account)));
                    return installationOf(
                            workload,
                            found,
                            GitOpsSources.of(found),
                            roles.isEmpty() ? null : roles.get(0),
                            DeliveryReader.forOne(server));
                });
    }

    private static Installation installationOf(
            ObjectRef workload,
            JsonNode object,
            @Nullable ObjectRef source,
            @Nullable String roleArn,
            DeliveryReader deliveries) {
        Delivery delivery = source == null ? null : deliveries.read(source).orElse(null);
        return new Installation(workload, releaseOf(object), serviceAccountOf(object), roleArn, source, delivery);
    }

    private static @Nullable ObjectRef releaseOf(JsonNode object) {
        JsonNode annotations = object.at("/metadata/annotations");
        return annotations.has(RELEASE_NAME) && annotations.has(RELEASE_NAMESPACE)
                ? ReleaseHistory.refOf(
                        KubeFields.text(annotations, RELEASE_NAMESPACE), KubeFields.text(annotations, RELEASE_NAME))
                : null;
    }

    @Override
    public List<Crd> crds() {
        return list(ListedKind.CRDS, (object, ref) -> {
            JsonNode annotations = object.at("/metadata/annotations");
            Optional<Version> version = Version.tryParse(
                            KubeFields.text(annotations, "gateway.networking.k8s.io/bundle-version"))
                    .or(() -> Version.tryParse(KubeFields.text(annotations, Crd.CHART_MARK)));
            boolean labelled = KubeFields.text(object.at("/metadata/labels"), "app.kubernetes.io/managed-by")
                    .equals("Helm");
            return Optional.of(new Crd(
                    ref.name(),
                    Owners.of(object),
                    labelled ? releaseOf(object) : null,
                    KubeFields.each(object.at("/status/storedVersions"), JsonNode::asString),
                    KubeFields.text(object.at("/spec/conversion"), "strategy").equals("Webhook"),
                    version.orElse(null)));
        });
    }

    @Override
    public List<MetricUse> metricUses() {
        return list(
                ListedKind.whole("monitoring.coreos.com", "prometheusrules", "PrometheusRule"),
                KarpenterObjects::metricUse);
    }

    @Override
    public List<JsonNode> export(List<String> crdGroups) {
        List<JsonNode> objects = new ArrayList<>(list(
                ListedKind.CRDS,
                (object, ref) -> Optional.of(object)
                        .filter(crd -> crdGroups.contains(KubeFields.text(crd.path("spec"), "group")))
                        .map(crd -> applicable(crd, ref))));
        Stream.of(KarpenterObjects.CLASSES, KarpenterObjects.POOLS)
                .filter(listed -> crdGroups.contains(listed.group()))
                .forEach(listed -> objects.addAll(list(listed, (object, ref) -> Optional.of(applicable(object, ref)))));
        return objects;
    }

    private static JsonNode applicable(JsonNode object, ObjectRef ref) {
        ObjectNode copy =
                KubeFields.object().put("apiVersion", ref.apiVersion()).put("kind", ref.kind());
        copy.set("metadata", ((ObjectNode) object.path("metadata")).retain("name", "labels", "annotations"));
        return copy.set("spec", object.path("spec"));
    }

    private <T> List<T> list(ListedKind listed, BiFunction<JsonNode, ObjectRef, Optional<T>> mapper) {
        return new InventoryReader(server).list(listed, mapper);
    }

    static ApiResource resourceOf(ObjectRef configuration) {
        return configuration.kind().startsWith("Mutating")
                ? ApiResource.MUTATING_WEBHOOK_CONFIGURATIONS
                : ApiResource.VALIDATING_WEBHOOK_CONFIGURATIONS;
    }

    static PortException missing(ObjectRef ref) {
        return new PortException(
                PortException.Kind.NOT_FOUND,
                ref + " does not exist.",
                "If it was deleted on purpose, create a new plan.");
    }
}
