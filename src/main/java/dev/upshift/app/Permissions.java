package dev.upshift.app;

import dev.upshift.store.Bundled;
import dev.upshift.store.Json;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/**
 * The least that Upshift needs.
 *
 * @param iam a policy document
 * @param rbac roles, and their bindings to the groups {@code upshift-read} and {@code upshift-apply}
 */
public record Permissions(JsonNode iam, List<JsonNode> rbac) {
    /** @param readsSecrets without that, Helm's releases are unread */
    public record Need(boolean applies, boolean readsSecrets) {
        public String rbacAsYaml() {
            return Stream.of("read", readsSecrets ? "helm" : null, applies ? "apply" : null)
                    .filter(Objects::nonNull)
                    .map(part -> Bundled.text("permissions/rbac-" + part + ".yaml"))
                    .collect(Collectors.joining("---\n"));
        }
    }

    public static Permissions of(Need need, String cluster) {
        ObjectNode policy = policy("read", cluster);
        if (need.applies()) {
            policy.withArray("Statement").addAll(policy("apply", cluster).withArray("Statement"));
        }
        return new Permissions(
                policy,
                YAMLMapper.shared()
                        .readerFor(JsonNode.class)
                        .<JsonNode>readValues(need.rbacAsYaml())
                        .readAll());
    }

    private static ObjectNode policy(String part, String cluster) {
        return (ObjectNode) Json.MAPPER.readTree(
                Bundled.text("permissions/iam-" + part + ".json").replace("CLUSTER", cluster));
    }
}
