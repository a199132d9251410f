package dev.upshift.kube;

import dev.upshift.kube.client.ApiResource;
import dev.upshift.kube.client.ApiServer;
import dev.upshift.kube.client.KubeFields;
import dev.upshift.kube.mapping.Owners;
import dev.upshift.model.DefaultAddon;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.kube.AddonInstall;
import dev.upshift.model.kube.Image;
import dev.upshift.model.kube.Workload;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The objects that make up a default add-on in the cluster. */
record AddonObjects(DefaultAddon addon, JsonNode workload, List<JsonNode> configMaps, Optional<JsonNode> account) {
    private static final List<String> KEPT_METADATA = List.of("name", "namespace", "labels", "annotations");
    private static final List<String> SERVER_ANNOTATIONS = List.of(
            "kubectl.kubernetes.io/last-applied-configuration",
            "deployment.kubernetes.io/revision",
            "deprecated.daemonset.template.generation");

    static Optional<AddonObjects> read(ApiServer server, DefaultAddon addon) {
        ObjectRef ref = addon.workload();
        ApiResource resource = ApiResource.of(Workload.Kind.of(ref).orElseThrow());
        return server.find(resource, ref.namespace(), ref.name()).map(workload -> {
            List<JsonNode> configMaps = configMapNames(addon).stream()
                    .flatMap(name -> server.find(ApiResource.CONFIG_MAPS, ref.namespace(), name).stream())
                    .toList();
            String account =
                    workload.at("/spec/template/spec/serviceAccountName").asString("default");
            return new AddonObjects(
                    addon, workload, configMaps, server.find(ApiResource.SERVICE_ACCOUNTS, ref.namespace(), account));
        });
    }

    private static List<String> configMapNames(DefaultAddon addon) {
        return switch (addon) {
            case VPC_CNI -> List.of("amazon-vpc-cni");
            case COREDNS -> List.of("coredns");
            case KUBE_PROXY -> List.of("kube-proxy-config", "kube-proxy");
        };
    }

    AddonInstall install() {
        String role = account.map(found -> found.at("/metadata/annotations"))
                .map(annotations -> KubeFields.optionalText(annotations, "eks.amazonaws.com/role-arn"))
                .orElse(null);
        Image image = new Image(KubeFields.text(mainContainer(), "image"));
        return new AddonInstall(addon, image, Owners.of(workload), role, AddonSettings.of(this));
    }

    JsonNode podSpec() {
        return workload.at("/spec/template/spec");
    }

    /** Falls back to the first container if a chart has renamed the main one. */
    JsonNode mainContainer() {
        JsonNode containers = podSpec().path("containers");
        JsonNode named = KubeFields.where(containers, "name", addon.container());
        return named.isMissingNode() ? containers.path(0) : named;
    }

    /** The data of the ConfigMap that holds the add-on's settings, or a missing node. */
    JsonNode configuration() {
        return configMaps.stream()
                .filter(map -> KubeFields.name(map).equals(configMapNames(addon).get(0)))
                .findFirst()
                .orElse(KubeFields.MAPPER.missingNode())
                .path("data");
    }

    List<JsonNode> all() {
        return Stream.of(List.of(workload), configMaps, account.stream().toList())
                .flatMap(List::stream)
                .toList();
    }

    /**
     * Removes the fields that the server wrote, which would make {@code kubectl apply} fail once the object has
     * changed.
     */
    static JsonNode reappliable(JsonNode object) {
        ObjectNode copy = (ObjectNode) object.deepCopy();
        copy.remove("status");
        if (copy.withObjectProperty("metadata").retain(KEPT_METADATA).path("annotations")
                instanceof ObjectNode annotations) {
            annotations.remove(SERVER_ANNOTATIONS);
        }
        return copy;
    }
}
