package dev.upshift.kube.mapping;

import dev.upshift.kube.client.KubeFields;
import dev.upshift.model.Owner;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Identifies the tool that manages an object, from metadata that only that tool writes. The labels
 * {@code app.kubernetes.io/instance} and {@code app.kubernetes.io/managed-by} prove nothing: any rendered chart has
 * them, EKS's own VPC CNI included.
 */
public final class Owners {
    private static final Set<String> ARGO_CD_MANAGERS = Set.of("argocd-controller", "argocd-application-controller");

    /** Helm writes under the name of the program that it is built into, which here ends in the provider's version. */
    private static final String TERRAFORM_HELM_PROVIDER = "terraform-provider-helm";

    private Owners() {}

    /** A workload that has a controller belongs to an operator, which overwrites any edit of its pod template. */
    static Owner ofWorkload(JsonNode object) {
        boolean controlled = object.at("/metadata/ownerReferences")
                .valueStream()
                .anyMatch(owner -> owner.path("controller").asBoolean(false));
        return controlled ? Owner.OPERATOR : of(object);
    }

    public static Owner of(JsonNode object) {
        JsonNode metadata = object.path("metadata");
        JsonNode labels = metadata.path("labels");
        if (labels.has("argocd.argoproj.io/instance")
                || isTrackedByArgoCd(object)
                || managersOf(metadata).anyMatch(ARGO_CD_MANAGERS::contains)) {
            return Owner.ARGO_CD;
        }
        if (labels.has("kustomize.toolkit.fluxcd.io/name") || labels.has("helm.toolkit.fluxcd.io/name")) {
            return Owner.FLUX;
        }
        if (!metadata.path("annotations").has("meta.helm.sh/release-name")) {
            return Owner.UPSHIFT;
        }
        return managersOf(metadata).anyMatch(manager -> manager.startsWith(TERRAFORM_HELM_PROVIDER))
                ? Owner.TERRAFORM
                : Owner.HELM;
    }

    /** Operators copy annotations to what they create, so Argo CD honours only an id that names the object itself. */
    private static boolean isTrackedByArgoCd(JsonNode object) {
        return KubeFields.text(object.path("metadata").path("annotations"), "argocd.argoproj.io/tracking-id")
                .matches(".*:" + whereOf(object) + "/" + Pattern.quote(KubeFields.name(object)));
    }

    /** For a cluster-scoped object, the tracking ID has the application's namespace, or none. */
    private static String whereOf(JsonNode object) {
        String namespace = KubeFields.namespace(object);
        return namespace.isEmpty()
                ? "[\\w.]+/\\w+:[\\w-]*"
                : "(apps|batch|argoproj\\.io)/\\w+:" + Pattern.quote(namespace);
    }

    private static Stream<String> managersOf(JsonNode metadata) {
        return metadata.path("managedFields").valueStream().map(entry -> KubeFields.text(entry, "manager"));
    }
}
