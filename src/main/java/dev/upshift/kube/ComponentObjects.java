package dev.upshift.kube;

import dev.upshift.kube.client.KubeFields;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Source;
import dev.upshift.model.kube.ApiUse;
import dev.upshift.store.Json;
import java.util.Comparator;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/**
 * Tells which API version the source of a custom object uses. The API server converts every object to the version that
 * is asked for, so only the traces of the last write show it.
 */
public final class ComponentObjects {
    private static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

    private ComponentObjects() {}

    /**
     * Older entries of the managed fields outlive a migration, and the controller writes the status in a version of its
     * own, so neither counts. An object of a Helm release is judged by that release's stored manifest.
     */
    public static Optional<ApiUse> writtenAs(JsonNode object, ObjectRef ref) {
        JsonNode annotations = object.at("/metadata/annotations");
        if (annotations.has("meta.helm.sh/release-name")) {
            return Optional.empty();
        }
        return Json.objectIn(KubeFields.text(annotations, LAST_APPLIED))
                .filter(applied -> applied.has("apiVersion"))
                .map(applied -> use(ref, applied, Source.of(Source.Type.LAST_APPLIED)))
                .or(() -> object.at("/metadata/managedFields")
                        .valueStream()
                        .filter(entry -> entry.path("fieldsV1").has("f:spec"))
                        .max(Comparator.comparing(entry -> KubeFields.text(entry, "time")))
                        .map(entry -> use(
                                ref, entry, Source.of(Source.Type.MANAGED_FIELDS, KubeFields.text(entry, "manager")))));
    }

    private static ApiUse use(ObjectRef ref, JsonNode trace, Source source) {
        return new ApiUse(
                new ObjectRef(KubeFields.text(trace, "apiVersion"), ref.kind(), ref.namespace(), ref.name()), source);
    }
}
