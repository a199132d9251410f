package dev.upshift.kube;

import dev.upshift.kube.client.ApiResource;
import dev.upshift.kube.client.ApiServer;
import dev.upshift.kube.client.KubeFailures;
import dev.upshift.kube.client.KubeFields;
import dev.upshift.kube.client.Request;
import dev.upshift.kube.client.Response;
import dev.upshift.kube.mapping.CanaryManifest;
import dev.upshift.kube.mapping.FieldOwners;
import dev.upshift.kube.mapping.TemplateEdits;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Version;
import dev.upshift.model.controller.Crd;
import dev.upshift.model.kube.Canary;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.PlacementPatch;
import dev.upshift.model.kube.Taint;
import dev.upshift.model.kube.Workload;
import dev.upshift.port.KubePort;
import dev.upshift.port.PortException;
import java.net.HttpURLConnection;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Adds the Kubernetes calls that change objects. */
final class KubeWriter extends KubeAdapter implements KubePort.Writer {
    KubeWriter(ApiServer server) {
        super(server);
    }

    @Override
    public void cordon(List<String> nodes, String mark) {
        setCordons(nodes, mark);
    }

    @Override
    public void uncordon(List<String> nodes) {
        setCordons(nodes, null);
    }

    /** Without a mark, the nodes are uncordoned. */
    private void setCordons(List<String> nodes, @Nullable String mark) {
        ObjectNode patch = KubeFields.object();
        patch.withObject("/metadata/labels").put(Node.CORDON_MARK, mark);
        patch.withObject("/spec").put("unschedulable", mark != null);
        nodes.forEach(node -> server.unlessGone(Request.patch(ApiResource.NODES, null, node, patch)));
    }

    @Override
    public void relabel(String node, Map<String, String> set, List<String> remove) {
        ObjectNode patch = KubeFields.object();
        ObjectNode labels = patch.withObject("/metadata/labels");
        set.forEach(labels::put);
        remove.forEach(labels::putNull);
        server.unlessGone(Request.patch(ApiResource.NODES, null, node, patch));
    }

    @Override
    public void setCanaryMark(String node, boolean marked) {
        new NodePatches(server).setCanaryMark(node, marked);
    }

    @Override
    public void setTaint(List<String> nodes, Taint taint, boolean present) {
        nodes.forEach(node -> new NodePatches(server).setTaint(node, taint, present));
    }

    @Override
    public void deleteNodes(List<String> names) {
        names.forEach(name -> server.unlessGone(Request.delete(ApiResource.NODES, null, name)));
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
    public void deletePods(List<ObjectRef> pods) {
        pods.forEach(pod -> server.unlessGone(Request.delete(ApiResource.PODS, pod.namespace(), pod.name())));
    }

    @Override
    public void scale(ObjectRef workload, int replicas) {
        ObjectNode patch = KubeFields.object();
        patch.withObject("/spec").put("replicas", replicas);
        ApiResource resource = ApiResource.of(Workload.Kind.of(workload).orElseThrow());
        new FieldOwners(server).patchKeepingOwners(resource, workload.namespace(), workload.name(), patch);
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
    public void setPlacement(ObjectRef workload, PlacementPatch placement) {
        ApiResource resource = ApiResource.of(workload);
        JsonNode object = server.call(Request.get(resource, workload.namespace(), workload.name()));
        String template = resource == ApiResource.CRON_JOBS ? "/spec/jobTemplate/spec/template" : "/spec/template";
        server.call(Request.patch(
                resource, workload.namespace(), workload.name(), TemplateEdits.patch(object, template, placement)));
    }

    @Override
    public void setRolloutStrategy(ObjectRef deployment, Workload.Pace pace) {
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
                .ifPresent(found ->
                        server.unlessGone(Request.delete(ApiResource.DEPLOYMENTS, canary.namespace(), canary.name())));
    }

    /** A merge patch replaces the whole list, so it must apply only if the object is unchanged since it was read. */
    @Override
    public void setFailsClosed(ObjectRef configuration, String webhook, boolean closed) {
        server.find(resourceOf(configuration), null, configuration.name()).ifPresent(found -> {
            if (KubeFields.where(found.path("webhooks"), "name", webhook) instanceof ObjectNode entry) {
                entry.put("failurePolicy", closed ? "Fail" : "Ignore");
                ObjectNode patch = KubeFields.object().set("webhooks", found.path("webhooks"));
                patch.withObject("/metadata").set("resourceVersion", found.at("/metadata/resourceVersion"));
                new FieldOwners(server)
                        .patchKeepingOwners(resourceOf(configuration), null, configuration.name(), patch);
            }
        });
    }

    @Override
    public void adoptCrd(String name, ObjectRef release) {
        ObjectNode patch = KubeFields.object();
        patch.withObject("/metadata/labels").put("app.kubernetes.io/managed-by", "Helm");
        patch.withObject("/metadata/annotations")
                .put(RELEASE_NAME, release.name())
                .put(RELEASE_NAMESPACE, release.namespace())
                .put("helm.sh/resource-policy", "keep");
        server.call(Request.patch(ApiResource.CUSTOM_RESOURCE_DEFINITIONS, null, name, patch));
    }

    @Override
    public void applyCrd(JsonNode crd, Version release) {
        ObjectNode marked = ((ObjectNode) crd).deepCopy();
        marked.remove("status");
        marked.withObject("/metadata").remove("creationTimestamp");
        marked.withObject("/metadata/annotations").put(Crd.CHART_MARK, release.toString());
        server.call(Request.apply(ApiResource.CUSTOM_RESOURCE_DEFINITIONS, KubeFields.name(crd), marked));
    }
}
