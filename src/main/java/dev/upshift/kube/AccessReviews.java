package dev.upshift.kube;

import dev.upshift.kube.client.ApiServer;
import dev.upshift.kube.client.KubeFields;
import dev.upshift.kube.client.Request;
import dev.upshift.model.access.Decision;
import dev.upshift.model.access.Permission;
import dev.upshift.port.RbacPort;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Implements {@link RbacPort} with the Kubernetes API. Every authenticated identity may create a
 * SelfSubjectAccessReview.
 */
record AccessReviews(ApiServer server) implements RbacPort {
    private static final String REVIEWS = "selfsubjectaccessreviews";

    /** Most roles grant a verb in all namespaces, so one review usually answers for hundreds of workloads. */
    @Override
    public Map<Permission.Rbac, Decision> review(Set<Permission.Rbac> permissions) {
        Map<Permission.Rbac, Decision> known = new HashMap<>();
        Map<Permission.Rbac, Decision> decisions = new HashMap<>();
        for (Permission.Rbac permission : permissions) {
            Decision everywhere = known.computeIfAbsent(permission.everywhere(), this::ask);
            decisions.put(
                    permission,
                    everywhere instanceof Decision.Allowed ? everywhere : known.computeIfAbsent(permission, this::ask));
        }
        return decisions;
    }

    private Decision ask(Permission.Rbac permission) {
        String[] resource = permission.resource().split("/", 2);
        ObjectNode review =
                KubeFields.object().put("apiVersion", "authorization.k8s.io/v1").put("kind", "SelfSubjectAccessReview");
        review.withObject("/spec/resourceAttributes")
                .put("verb", permission.verb())
                .put("group", permission.group())
                .put("resource", resource[0])
                .put("subresource", resource.length > 1 ? resource[1] : null)
                .put("namespace", permission.namespace())
                .put("name", permission.name());
        JsonNode status = server.call(
                        new Request(Request.Verb.CREATE, REVIEWS, "/apis/authorization.k8s.io/v1/" + REVIEWS, review))
                .path("status");
        if (status.path("allowed").asBoolean(false)) {
            return Decision.ALLOWED;
        }
        // EKS's access policies are a webhook authorizer, which can fail to answer.
        return KubeFields.text(status, "evaluationError").contains("webhook")
                ? new Decision.Unsure("an authorizer of the API server did not answer")
                : new Decision.Denied("no RBAC role or access policy allows it");
    }
}
