package dev.upshift.app;

import dev.upshift.aws.client.Partitions;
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
 * The minimum IAM and RBAC permissions that Upshift needs.
 *
 * @param iam a policy document
 * @param rbac roles, and their bindings to the groups {@code upshift-read} and {@code upshift-apply}
 */
public record Permissions(JsonNode iam, List<JsonNode> rbac) {
    /** @param readsSecrets without this, Helm releases cannot be read */
    public record Need(boolean applies, boolean readsSecrets) {
        public String rbacAsYaml() {
            return Stream.of("read", readsSecrets ? "helm" : null, applies ? "apply" : null)
                    .filter(Objects::nonNull)
                    .map(part -> Bundled.text("permissions/rbac-" + part + ".yaml"))
                    .collect(Collectors.joining("---\n"));
        }
    }

    /**
     * The cluster and roles that the policy applies to.
     *
     * @param passedRoles the node roles and add-on roles that may be handed to EKS and EC2; any role if there are none
     */
    public record Scope(String cluster, String partition, List<String> passedRoles) {}

    public static Permissions of(Need need, String cluster) {
        return of(need, new Scope(cluster, Partitions.STANDARD, List.of()));
    }

    public static Permissions of(Need need, Scope scope) {
        ObjectNode policy = policy("read", scope);
        if (need.applies()) {
            policy.withArray("Statement").addAll(policy("apply", scope).withArray("Statement"));
        }
        policy.path("Statement")
                .valueStream()
                .filter(statement -> !scope.passedRoles().isEmpty()
                        && statement.path("Sid").asString().equals("PassRoles"))
                .forEach(statement ->
                        ((ObjectNode) statement).set("Resource", Json.MAPPER.valueToTree(scope.passedRoles())));
        return new Permissions(
                policy,
                YAMLMapper.shared()
                        .readerFor(JsonNode.class)
                        .<JsonNode>readValues(need.rbacAsYaml())
                        .readAll());
    }

    private static ObjectNode policy(String part, Scope scope) {
        // EC2 has a different service principal in China.
        String ec2 = scope.partition().equals("aws-cn") ? "ec2.amazonaws.com.cn" : "ec2.amazonaws.com";
        return (ObjectNode) Json.MAPPER.readTree(Bundled.text("permissions/iam-" + part + ".json")
                .replace("arn:aws:", "arn:" + scope.partition() + ":")
                .replace("ec2.amazonaws.com", ec2)
                .replace("CLUSTER", scope.cluster()));
    }
}
