package dev.upshift.kube.mapping;

import dev.upshift.kube.client.KubeFields;
import dev.upshift.model.kube.Canary;
import dev.upshift.model.kube.PlacementPatch;
import java.util.TreeMap;
import tools.jackson.databind.node.ObjectNode;

/**
 * Builds a canary's Deployment. It meets the restricted Pod Security Standard, and sets limits so that resource quotas
 * admit it.
 */
public final class CanaryManifest {
    private static final int NOBODY = 65_534;

    private CanaryManifest() {}

    public static ObjectNode of(Canary canary) {
        ObjectNode deployment = KubeFields.object().put("apiVersion", "apps/v1").put("kind", "Deployment");
        deployment
                .putObject("metadata")
                .put("namespace", canary.namespace())
                .put("name", canary.name())
                .putObject("labels")
                .put(Canary.LABEL, canary.name())
                .put("app.kubernetes.io/managed-by", "upshift");
        deployment
                .withObject("/spec")
                .put("replicas", canary.replicas())
                .withObject("/selector/matchLabels")
                .put(Canary.LABEL, canary.name());
        ObjectNode metadata = deployment
                .withObject("/spec/template/metadata")
                .set("labels", KubeFields.MAPPER.valueToTree(canary.podLabels()));
        metadata.putObject("annotations").put(PlacementPatch.ANNOTATION, PlacementPatch.EC2_VALUE);
        ObjectNode pod = deployment
                .withObject("/spec/template/spec")
                .put("automountServiceAccountToken", false)
                .put("terminationGracePeriodSeconds", 1)
                .set("nodeSelector", KubeFields.MAPPER.valueToTree(new TreeMap<>(canary.nodeSelector())));
        pod.putObject("securityContext")
                .put("runAsNonRoot", true)
                .put("runAsUser", NOBODY)
                .putObject("seccompProfile")
                .put("type", "RuntimeDefault");
        canary.tolerations()
                .forEach(toleration -> pod.withArray("tolerations")
                        .addObject()
                        .put("key", toleration.key())
                        .put("operator", "Exists"));
        pod.putArray("containers").add(container(canary));
        return deployment;
    }

    private static ObjectNode container(Canary canary) {
        ObjectNode container = KubeFields.object()
                .put("name", "canary")
                .put("image", canary.image().reference());
        container
                .withObject("/resources/requests")
                .put("cpu", Canary.REQUESTS.cpuMillis() + "m")
                .put("memory", Long.toString(Canary.REQUESTS.memoryBytes()));
        container.withObject("/resources/limits").put("cpu", "100m").put("memory", "64Mi");
        container
                .putObject("securityContext")
                .put("allowPrivilegeEscalation", false)
                .putObject("capabilities")
                .putArray("drop")
                .add("ALL");
        if (canary.resolves() != null) {
            container.putArray("command").add("sleep").add("86400");
            container
                    .putObject("readinessProbe")
                    .put("periodSeconds", 2)
                    .put("timeoutSeconds", 5)
                    .putObject("exec")
                    .putArray("command")
                    .add("nslookup")
                    .add(canary.resolves());
        }
        return container;
    }
}
