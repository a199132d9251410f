package dev.upshift.kube.mapping;

import dev.upshift.kube.client.KubeFields;
import dev.upshift.model.kube.Interception.Write;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Matches an admission webhook's rules as the API server does. API versions are not compared, because by default a
 * webhook is asked about every version of a resource. Match conditions are assumed to be true.
 */
public record WebhookRules(JsonNode webhook) {
    private static final List<String> ANY_WRITE = List.of("CREATE", "UPDATE", "DELETE");
    private static final List<String> APPLY = List.of("CREATE", "UPDATE");
    private static final String RBAC = "rbac.authorization.k8s.io";

    public enum Scope {
        CLUSTER,
        NAMESPACED
    }

    public List<Write> writes() {
        return Stream.of(Write.values()).filter(this::matches).toList();
    }

    private boolean matches(Write write) {
        return switch (write) {
            case BACKUP_SECRET -> matches(Scope.NAMESPACED, ANY_WRITE, "", "secrets");
            case LEASE -> matches(Scope.NAMESPACED, APPLY, "coordination.k8s.io", "leases");
            case NODE -> matches(Scope.CLUSTER, ANY_WRITE, "", "nodes", "nodes/status");
            case POD_DELETION -> matches(Scope.NAMESPACED, List.of("DELETE"), "", "pods");
            case SCALING -> matches(Scope.NAMESPACED, List.of("UPDATE"), "apps", "deployments", "statefulsets");
            case AUTOSCALER_START ->
                matches(Scope.NAMESPACED, List.of("CREATE"), "", "pods")
                        || matches(Scope.NAMESPACED, List.of("UPDATE"), "apps", "replicasets")
                        || matches(Write.LEASE);
            case NODE_POOL ->
                matches(Scope.CLUSTER, List.of("UPDATE"), "karpenter.sh", "nodepools")
                        || matches(Scope.CLUSTER, ANY_WRITE, "karpenter.sh", "nodeclaims");
            case ADDON_OBJECT ->
                matches(Scope.NAMESPACED, APPLY, "", "configmaps", "serviceaccounts", "services")
                        || matches(Scope.NAMESPACED, APPLY, "apps", "daemonsets", "deployments")
                        || matches(Scope.NAMESPACED, APPLY, "policy", "poddisruptionbudgets")
                        || matches(Scope.NAMESPACED, APPLY, RBAC, "roles", "rolebindings");
            case ADDON_CLUSTER_OBJECT ->
                matches(Scope.CLUSTER, APPLY, RBAC, "clusterroles", "clusterrolebindings")
                        || matches(Scope.CLUSTER, APPLY, "apiextensions.k8s.io", "customresourcedefinitions")
                        || matches(Scope.CLUSTER, APPLY, "storage.k8s.io", "csidrivers", "storageclasses");
        };
    }

    /** Whether one rule covers any of these operations on any of these resources. */
    public boolean matches(Scope scope, List<String> operations, String group, String... resources) {
        return webhook.path("rules")
                .valueStream()
                .anyMatch(rule -> hasScope(rule, scope)
                        && entries(rule, "apiGroups").anyMatch(entry -> covers(entry, group))
                        && entries(rule, "operations")
                                .anyMatch(entry -> entry.equals("*") || operations.contains(entry))
                        && entries(rule, "resources")
                                .anyMatch(entry -> Stream.of(resources).anyMatch(one -> coversResource(entry, one))));
    }

    private static boolean hasScope(JsonNode rule, Scope scope) {
        return !KubeFields.text(rule, "scope").equals(scope == Scope.CLUSTER ? "Namespaced" : "Cluster");
    }

    /** The resource and the subresource each have their own wildcard, so {@code *} covers no subresource. */
    private static boolean coversResource(String entry, String resource) {
        String[] wanted = (entry + "/").split("/", -1);
        String[] actual = (resource + "/").split("/", -1);
        return covers(wanted[0], actual[0]) && covers(wanted[1], actual[1]);
    }

    private static boolean covers(String entry, String value) {
        return entry.equals("*") || entry.equals(value);
    }

    private static Stream<String> entries(JsonNode rule, String field) {
        return rule.path(field).valueStream().map(JsonNode::asString);
    }
}
