package dev.upshift.app;

import dev.upshift.app.access.CheckNeeds;
import dev.upshift.aws.client.Partitions;
import dev.upshift.model.access.Permission;
import dev.upshift.model.settings.HealthCheck;
import dev.upshift.store.Bundled;
import dev.upshift.store.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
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
    /**
     * @param readsSecrets without this, Helm releases cannot be read
     * @param checks the health checks of the settings, each of which is granted only its own source
     */
    public record Need(boolean applies, boolean readsSecrets, List<HealthCheck> checks) {

        public String rbacAsYaml() {
            Stream<String> roles = Stream.of("read", readsSecrets ? "helm" : null, applies ? "apply" : null)
                    .filter(Objects::nonNull)
                    .map(part -> Bundled.text("permissions/rbac-" + part + ".yaml"));
            Map<String, List<String>> services = new TreeMap<>();
            ofChecks(Permission.Rbac.class, Partitions.STANDARD)
                    .forEach(proxy -> services.computeIfAbsent(
                                    Objects.requireNonNull(proxy.namespace()), unused -> new ArrayList<>())
                            .add(Objects.requireNonNull(proxy.name())));
            Stream<String> proxies = services.entrySet().stream()
                    .map(inNamespace -> Bundled.text("permissions/rbac-prometheus.yaml")
                            .replace("NAMESPACE", Json.MAPPER.writeValueAsString(inNamespace.getKey()))
                            .replace("SERVICES", Json.MAPPER.writeValueAsString(inNamespace.getValue())));
            return Stream.concat(roles, proxies).collect(Collectors.joining("---\n"));
        }

        private <P extends Permission> Stream<P> ofChecks(Class<P> kind, String partition) {
            return checks.stream()
                    .flatMap(check -> CheckNeeds.of(check, partition, "*", "*").stream())
                    .filter(kind::isInstance)
                    .map(kind::cast)
                    .distinct();
        }
    }

    /**
     * The cluster and roles that the policy applies to.
     *
     * @param passedRoles the node roles and add-on roles that may be handed to EKS and EC2; any role if there are none
     */
    public record Scope(String cluster, String partition, List<String> passedRoles) {}

    public static Permissions of(Need need, Scope scope) {
        ObjectNode policy = policy("read", scope);
        if (need.applies()) {
            policy.withArray("Statement").addAll(policy("apply", scope).withArray("Statement"));
        }
        Map<String, List<String>> resources = need.ofChecks(Permission.Iam.class, scope.partition())
                .collect(Collectors.groupingBy(
                        Permission.Iam::action,
                        TreeMap::new,
                        Collectors.mapping(Permission.Iam::resource, Collectors.toList())));
        resources.forEach((action, arns) -> {
            ObjectNode statement = policy.withArray("Statement")
                    .addObject()
                    .put("Sid", action.substring(action.indexOf(':') + 1) + "ForHealthChecks")
                    .put("Effect", "Allow");
            statement.putArray("Action").add(action);
            arns.forEach(statement.putArray("Resource")::add);
        });
        for (JsonNode statement : policy.path("Statement")) {
            if (!scope.passedRoles().isEmpty()
                    && statement.path("Sid").asString().equals("PassRoles")) {
                ((ObjectNode) statement).set("Resource", Json.MAPPER.valueToTree(scope.passedRoles()));
            }
        }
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
