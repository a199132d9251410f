package dev.upshift.kube;

import dev.upshift.kube.client.ApiResource;
import dev.upshift.kube.client.ApiServer;
import dev.upshift.kube.client.KubeFailures;
import dev.upshift.kube.client.KubeFields;
import dev.upshift.kube.client.Request;
import dev.upshift.kube.client.Response;
import dev.upshift.kube.mapping.FieldOwners;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Workload;
import java.net.HttpURLConnection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The changes that take a cluster down for an offline upgrade, and bring it back. */
record ClusterMutations(ApiServer server) {

    /** Without a mark, the nodes are uncordoned. */
    void setCordons(List<String> nodes, @Nullable String mark) {
        ObjectNode patch = KubeFields.object();
        patch.withObject("/metadata/labels").put(Node.CORDON_MARK, mark);
        patch.withObject("/spec").put("unschedulable", mark != null);
        nodes.forEach(node -> unlessGone(Request.patch(ApiResource.NODES, null, node, patch)));
    }

    void deletePods(List<ObjectRef> pods) {
        pods.forEach(pod -> unlessGone(Request.delete(ApiResource.PODS, pod.namespace(), pod.name())));
    }

    void scale(ObjectRef workload, int replicas) {
        ObjectNode patch = KubeFields.object();
        patch.withObject("/spec").put("replicas", replicas);
        new FieldOwners(server)
                .patchOnLoan(
                        ApiResource.of(Workload.Kind.of(workload).orElseThrow()),
                        workload.namespace(),
                        workload.name(),
                        patch);
    }

    Optional<Boolean> failsClosed(ObjectRef configuration, String webhook) {
        return server.find(resourceOf(configuration), null, configuration.name())
                .map(found -> KubeFields.where(found.path("webhooks"), "name", webhook))
                .filter(JsonNode::isObject)
                .map(found -> !KubeFields.text(found, "failurePolicy").equals("Ignore"));
    }

    /** A merge patch replaces the whole list, so it must apply only if the object is unchanged since it was read. */
    void setFailsClosed(ObjectRef configuration, String webhook, boolean closed) {
        server.find(resourceOf(configuration), null, configuration.name()).ifPresent(found -> {
            if (KubeFields.where(found.path("webhooks"), "name", webhook) instanceof ObjectNode entry) {
                entry.put("failurePolicy", closed ? "Fail" : "Ignore");
                ObjectNode patch = KubeFields.object().set("webhooks", found.path("webhooks"));
                patch.withObject("/metadata").set("resourceVersion", found.at("/metadata/resourceVersion"));
                new FieldOwners(server).patchOnLoan(resourceOf(configuration), null, configuration.name(), patch);
            }
        });
    }

    void unlessGone(Request request) {
        Response response = server.send(request);
        if (!response.isSuccess() && response.status() != HttpURLConnection.HTTP_NOT_FOUND) {
            throw KubeFailures.refused(request, response);
        }
    }

    private static ApiResource resourceOf(ObjectRef configuration) {
        return configuration.kind().startsWith("Mutating")
                ? ApiResource.MUTATING_WEBHOOK_CONFIGURATIONS
                : ApiResource.VALIDATING_WEBHOOK_CONFIGURATIONS;
    }
}
