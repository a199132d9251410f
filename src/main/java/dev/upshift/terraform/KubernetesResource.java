package dev.upshift.terraform;

import dev.upshift.model.terraform.ResourceKind;
import dev.upshift.store.Json;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The Kubernetes object behind a resource of the providers {@code kubernetes} and {@code kubectl}. */
record KubernetesResource(String type, Arguments arguments) {
    static final Set<String> ARGUMENTS = Set.of("id", "metadata", "data", "manifest", "yaml_body");

    static boolean isOne(String type) {
        return type.startsWith("kubernetes_config_map")
                || type.equals("kubernetes_manifest")
                || type.equals("kubectl_manifest");
    }

    ResourceKind kind() {
        JsonNode object = object();
        return switch (isTyped() ? "ConfigMap" : object.path("kind").asString("")) {
            case "ConfigMap" -> isAwsAuth(object) ? ResourceKind.AWS_AUTH : ResourceKind.OTHER;
            case "Namespace" -> ResourceKind.NAMESPACE;
            case "CustomResourceDefinition" -> ResourceKind.CRD;
            case "PersistentVolume", "PersistentVolumeClaim" -> ResourceKind.STORAGE;
            default -> ResourceKind.OTHER;
        };
    }

    /** The argument that holds the ConfigMap's data. */
    String dataArgument() {
        return isTyped() ? "data" : type.equals("kubectl_manifest") ? "yaml_body" : "manifest";
    }

    /** The Kubernetes groups of each principal that aws-auth maps. A list that is not valid YAML maps nobody. */
    Map<String, Set<String>> mappings() {
        JsonNode data = isTyped() ? arguments.at("data") : object().path("data");
        Map<String, Set<String>> groups = new TreeMap<>();
        Stream.of("mapRoles", "mapUsers", "mapAccounts")
                .flatMap(key -> entriesOf(data.path(key).asString("")))
                .forEach(entry -> {
                    String principal = entry.isValueNode()
                            ? entry.asString("")
                            : entry.path("rolearn")
                                    .asString(entry.path("userarn").asString(""));
                    if (!principal.isEmpty()) {
                        Arguments.textsIn(entry.path("groups"))
                                .forEach(groups.computeIfAbsent(principal, unused -> new HashSet<>())::add);
                    }
                });
        return groups;
    }

    private static Stream<JsonNode> entriesOf(String list) {
        return Json.objectIn("list:\n" + list.replaceFirst("\\A\\s*+---", "").indent(1)).stream()
                .map(wrapper -> wrapper.path("list"))
                .filter(JsonNode::isArray)
                .flatMap(JsonNode::valueStream);
    }

    private boolean isAwsAuth(JsonNode object) {
        JsonNode metadata = isTyped() ? arguments.at("metadata[0]") : object.path("metadata");
        return arguments.texts("id").anyMatch("kube-system/aws-auth"::equals)
                || (metadata.path("name").asString("").equals("aws-auth")
                        && metadata.path("namespace").asString("kube-system").equals("kube-system"));
    }

    private boolean isTyped() {
        return type.startsWith("kubernetes_config_map");
    }

    private JsonNode object() {
        return arguments
                .texts("yaml_body")
                .findFirst()
                .<JsonNode>flatMap(Json::objectIn)
                .orElse(arguments.at("manifest"));
    }
}
