package dev.upshift.kube;

import dev.upshift.kube.client.ApiResource;
import dev.upshift.kube.client.ApiServer;
import dev.upshift.kube.client.KubeFailures;
import dev.upshift.kube.client.KubeFields;
import dev.upshift.kube.client.ListedKind;
import dev.upshift.kube.client.Lists;
import dev.upshift.kube.client.Request;
import dev.upshift.kube.client.Response;
import dev.upshift.kube.mapping.CanaryManifest;
import dev.upshift.kube.mapping.TemplateEdits;
import dev.upshift.kube.mapping.WorkloadMapper;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.kube.Canary;
import dev.upshift.model.kube.CronJob;
import dev.upshift.model.kube.EniConfig;
import dev.upshift.model.kube.LogLine;
import dev.upshift.model.kube.PlacementPatch;
import dev.upshift.model.kube.Service;
import dev.upshift.model.kube.Workload;
import dev.upshift.port.WorkloadPort;
import java.net.HttpURLConnection;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Implements {@link WorkloadPort} with the Kubernetes API. */
record WorkloadAdapter(ApiServer server) implements WorkloadPort {
    private static final Pattern ROLE_ARN = Pattern.compile("arn:[\\w-]+:iam::\\d+:role/[\\w+=,.@/-]*[\\w+=.@-]");

    @Override
    public List<CronJob> cronJobs() {
        return new Lists(server).readAll(ApiResource.CRON_JOBS, null, WorkloadMapper::cronJob);
    }

    @Override
    public List<Service> services() {
        // With instance targets, the load balancer registers nodes, so moving a pod does not change its targets.
        Map<String, List<String>> targetGroups = new InventoryReader(server)
                        .list(
                                ListedKind.whole("elbv2.k8s.aws", "targetgroupbindings", "TargetGroupBinding"),
                                (binding, ref) -> Optional.of(binding.path("spec"))
                                        .filter(spec -> KubeFields.text(spec, "targetType")
                                                        .equals("ip")
                                                && spec.hasNonNull("targetGroupARN"))
                                        .map(spec -> Map.entry(
                                                ref.namespace() + "/"
                                                        + KubeFields.text(spec.path("serviceRef"), "name"),
                                                KubeFields.text(spec, "targetGroupARN"))))
                        .stream()
                        .collect(Collectors.groupingBy(
                                Map.Entry::getKey, Collectors.mapping(Map.Entry::getValue, Collectors.toList())));
        return new Lists(server)
                .read(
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
                                                KubeFields.namespace(service) + "/" + KubeFields.name(service),
                                                List.of()))));
    }

    @Override
    public Map<String, String> readyEndpoints(ObjectRef service) {
        Map<String, String> addresses = new TreeMap<>();
        Request slices = Request.firstPage(ApiResource.ENDPOINT_SLICES, service.namespace())
                .labelled("kubernetes.io/service-name=" + service.name());
        new Lists(server)
                .read(slices, slice -> Optional.of(slice.path("endpoints"))).stream()
                        .flatMap(JsonNode::valueStream)
                        .filter(endpoint -> endpoint.at("/conditions/ready").asBoolean(true))
                        .forEach(endpoint -> addresses.putIfAbsent(
                                KubeFields.text(endpoint.path("targetRef"), "name"),
                                endpoint.at("/addresses/0").asString("")));
        return addresses;
    }

    @Override
    public List<EniConfig> eniConfigs() {
        return EniConfigs.read(server);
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
    public void site(ObjectRef workload, PlacementPatch siting) {
        ApiResource resource = ApiResource.of(workload);
        JsonNode object = server.call(Request.get(resource, workload.namespace(), workload.name()));
        String template = resource == ApiResource.CRON_JOBS ? "/spec/jobTemplate/spec/template" : "/spec/template";
        server.call(Request.patch(
                resource, workload.namespace(), workload.name(), TemplateEdits.patch(object, template, siting)));
    }

    @Override
    public void setPace(ObjectRef deployment, Workload.Pace pace) {
        ObjectNode patch = KubeFields.object();
        patch.withObject("/spec/strategy/rollingUpdate")
                .putPOJO("maxUnavailable", pace.maxUnavailable().asIntOrString())
                .putPOJO("maxSurge", pace.maxSurge().asIntOrString());
        server.call(Request.patch(ApiResource.DEPLOYMENTS, deployment.namespace(), deployment.name(), patch));
    }

    @Override
    public void createCanary(Canary canary) {
        server.call(Request.create(ApiResource.DEPLOYMENTS, canary.namespace(), CanaryManifest.of(canary)));
    }

    @Override
    public void deleteCanary(ObjectRef canary) {
        server.find(ApiResource.DEPLOYMENTS, canary.namespace(), canary.name())
                .filter(found -> found.at("/metadata/labels").has(Canary.LABEL))
                .ifPresent(found -> new ClusterMutations(server)
                        .unlessGone(Request.delete(ApiResource.DEPLOYMENTS, canary.namespace(), canary.name())));
    }

    @Override
    public Map<ObjectRef, String> evict(List<ObjectRef> pods) {
        Map<ObjectRef, String> refused = new TreeMap<>();
        pods.forEach(pod -> evict(pod).ifPresent(why -> refused.put(pod, why)));
        return refused;
    }

    private Optional<String> evict(ObjectRef pod) {
        ObjectNode eviction = KubeFields.object().put("apiVersion", "policy/v1").put("kind", "Eviction");
        eviction.putObject("metadata").put("namespace", pod.namespace()).put("name", pod.name());
        Request request = Request.ofPod(Request.Verb.CREATE, pod, "eviction", "", eviction);
        Response response = server.send(request);
        if (response.isSuccess() || response.status() == HttpURLConnection.HTTP_NOT_FOUND) {
            return Optional.empty();
        }
        // A pod under two PDBs gives a 500, and a namespace that is being deleted a 403. A webhook chooses its own
        // status:
        // Strimzi's refuses with a 500, and then has the pod moved.
        String message = response.message();
        if (response.status() == ApiServer.TOO_MANY_REQUESTS
                || message.contains("more than one PodDisruptionBudget")
                || message.contains("is being terminated")
                || message.contains("admission webhook")
                || message.contains("failed calling webhook")) {
            return Optional.of(response.cause().orElse(message));
        }
        throw KubeFailures.refused(request, response);
    }

    @Override
    public void relabel(String node, Map<String, String> set, List<String> remove) {
        ObjectNode patch = KubeFields.object();
        ObjectNode labels = patch.withObject("/metadata/labels");
        set.forEach(labels::put);
        remove.forEach(labels::putNull);
        new ClusterMutations(server).unlessGone(Request.patch(ApiResource.NODES, null, node, patch));
    }
}
