package dev.upshift.kube.mapping;

import dev.upshift.kube.client.KubeFields;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Finds the Argo CD or Flux object that delivers a workload, which is where its version has to be changed. */
public final class GitOpsSources {
    private GitOpsSources() {}

    public static @Nullable ObjectRef of(JsonNode object) {
        JsonNode labels = object.at("/metadata/labels");
        return switch (Owners.of(object)) {
            case ARGO_CD -> application(object.at("/metadata/annotations"), labels);
            case FLUX ->
                labels.has("helm.toolkit.fluxcd.io/name")
                        ? fluxObject("HelmRelease", "helm.toolkit.fluxcd.io/", labels)
                        : fluxObject("Kustomization", "kustomize.toolkit.fluxcd.io/", labels);
            default -> null;
        };
    }

    /** Argo CD writes an Application outside its own namespace as {@code NAMESPACE_NAME}. */
    private static @Nullable ObjectRef application(JsonNode annotations, JsonNode labels) {
        return Stream.of(
                        KubeFields.text(annotations, "argocd.argoproj.io/tracking-id")
                                .replaceFirst(":.*", ""),
                        KubeFields.text(labels, "argocd.argoproj.io/instance"),
                        KubeFields.text(labels, "app.kubernetes.io/instance"))
                .filter(name -> !name.isEmpty())
                .findFirst()
                .map(name -> name.split("_", 2))
                .map(parts -> parts.length == 2
                        ? ObjectKind.APPLICATION.named(parts[0], parts[1])
                        : ObjectKind.APPLICATION.named(parts[0]))
                .orElse(null);
    }

    private static ObjectRef fluxObject(String kind, String prefix, JsonNode labels) {
        return new ObjectRef(
                null,
                kind,
                KubeFields.optionalText(labels, prefix + "namespace"),
                KubeFields.text(labels, prefix + "name"));
    }
}
