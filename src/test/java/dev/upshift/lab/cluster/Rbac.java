package dev.upshift.lab.cluster;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** Changes RBAC. The API server authorizes from a cache, so each change is waited for. */
public final class Rbac {
    private static final String REVIEWS = "/apis/authorization.k8s.io/v1/subjectaccessreviews";

    private final Api api;

    Rbac(Api api) {
        this.api = api;
    }

    /** Creates roles, and the bindings that give them to groups. */
    public void create(List<JsonNode> objects) {
        objects.forEach(api::create);
        for (JsonNode binding : objects) {
            if (binding.has("roleRef")) {
                JsonNode rule = roleOf(binding, objects).at("/rules/0");
                String group = binding.at("/subjects/0/name").asString();
                Await.until(Api.name(binding) + " to take effect", () -> allows(group, Api.namespace(binding), rule));
            }
        }
    }

    /** Removes the rules for an API group from a ClusterRole that is bound to the group of the same name. */
    public void revoke(String clusterRole, String apiGroup) {
        String path = "/apis/rbac.authorization.k8s.io/v1/clusterroles/" + clusterRole;
        Map<Boolean, List<JsonNode>> revoked = api.find(path)
                .orElseThrow()
                .path("rules")
                .valueStream()
                .collect(Collectors.partitioningBy(
                        rule -> rule.at("/apiGroups/0").asString("").equals(apiGroup)));
        api.patch(path, YamlTemplates.object("rules: %s", revoked.get(false)));
        Await.until(
                "the rules for " + apiGroup + " to go",
                () -> revoked.get(true).stream().noneMatch(rule -> allows(clusterRole, "", rule)));
    }

    private static JsonNode roleOf(JsonNode binding, List<JsonNode> objects) {
        return objects.stream()
                .filter(role -> role.path("kind").equals(binding.at("/roleRef/kind"))
                        && role.at("/metadata/name").equals(binding.at("/roleRef/name"))
                        && Api.namespace(role).equals(Api.namespace(binding)))
                .findFirst()
                .orElseThrow();
    }

    /** Asks about the first request that the rule names. */
    private boolean allows(String group, String namespace, JsonNode rule) {
        String[] resource = rule.at("/resources/0").asString().split("/", 2);
        JsonNode review = YamlTemplates.object(
                """
                apiVersion: authorization.k8s.io/v1
                kind: SubjectAccessReview
                spec:
                  groups: [%s]
                  resourceAttributes: {namespace: %s, verb: %s, group: %s, resource: %s, subresource: %s, name: %s}
                """,
                group,
                namespace,
                rule.at("/verbs/0"),
                rule.at("/apiGroups/0"),
                resource[0],
                resource.length > 1 ? resource[1] : "",
                rule.at("/resourceNames/0").asString(""));
        return api.send("POST", REVIEWS, review).require().at("/status/allowed").asBoolean();
    }
}
