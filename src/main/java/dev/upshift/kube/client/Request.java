package dev.upshift.kube.client;

import dev.upshift.model.Names;
import dev.upshift.model.ObjectRef;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** One call to the API server. Verb and resource are those of the RBAC rule that allows it. */
public record Request(
        Verb verb, String resource, String path, @Nullable JsonNode body, String accept) {
    public static final String JSON = "application/json";

    /** A server that cannot leave out all but the metadata sends whole objects. */
    static final String METADATA_ONLY = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1," + JSON;

    public static final int PAGE_SIZE = 500;
    private static final String FIELD_MANAGER = "?fieldManager=upshift";

    public enum Verb {
        GET,
        LIST,
        CREATE,
        PATCH,
        /** Server-side apply, which RBAC treats as a patch. */
        APPLY,
        DELETE;

        String method() {
            return switch (this) {
                case GET, LIST -> "GET";
                case CREATE -> "POST";
                case PATCH, APPLY -> "PATCH";
                case DELETE -> "DELETE";
            };
        }

        String contentType() {
            return switch (this) {
                case PATCH -> "application/merge-patch+json";
                case APPLY -> "application/apply-patch+yaml";
                default -> JSON;
            };
        }
    }

    public Request(Verb verb, String resource, String path, @Nullable JsonNode body) {
        this(verb, resource, path, body, JSON);
    }

    public static Request version() {
        return ofPath("/version", JSON);
    }

    public static Request ofPath(String path, String accept) {
        return new Request(Verb.GET, path, path, null, accept);
    }

    public static Request get(ApiResource resource, @Nullable String namespace, String name) {
        return new Request(Verb.GET, resource.plural(), resource.path(namespace, name), null);
    }

    public static Request firstPage(ApiResource resource, @Nullable String namespace) {
        return new Request(Verb.LIST, resource.plural(), resource.path(namespace) + "?limit=" + PAGE_SIZE, null);
    }

    /** Call this on the request for the first page. An empty token requests the first page again. */
    Request continuing(String token) {
        return token.isEmpty() ? this : new Request(verb, resource, path + "&continue=" + encode(token), null, accept);
    }

    /** Takes over the fields that others have set. */
    public static Request apply(ApiResource resource, String name, JsonNode object) {
        return new Request(
                Verb.APPLY, resource.plural(), resource.path(null, name) + FIELD_MANAGER + "&force=true", object);
    }

    public static Request create(ApiResource resource, @Nullable String namespace, JsonNode object) {
        return new Request(Verb.CREATE, resource.plural(), resource.path(namespace) + FIELD_MANAGER, object);
    }

    public static Request patch(ApiResource resource, @Nullable String namespace, String name, JsonNode patch) {
        return new Request(Verb.PATCH, resource.plural(), resource.path(namespace, name) + FIELD_MANAGER, patch);
    }

    public static Request delete(ApiResource resource, @Nullable String namespace, String name) {
        return new Request(Verb.DELETE, resource.plural(), resource.path(namespace, name), KubeFields.object());
    }

    /** Creates a request for a pod's subresource, such as {@code log}. */
    public static Request ofPod(Verb verb, ObjectRef pod, String subresource, String query, @Nullable JsonNode body) {
        String path = ApiResource.PODS.path(pod.namespace(), pod.name()) + "/" + subresource + query;
        return new Request(verb, "pods/" + subresource, path, body, JSON + ", */*");
    }

    public Request labelled(String selector) {
        return new Request(verb, resource, path + "&labelSelector=" + encode(selector), body, accept);
    }

    public Request where(String fieldSelector) {
        return new Request(verb, resource, path + "&fieldSelector=" + encode(fieldSelector), body, accept);
    }

    public static String encode(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8);
    }

    /** Returns the RBAC permission that the request needs, such as {@code list pods}. */
    String permission() {
        return verb.method().equals("PATCH") ? "patch " + resource : Names.of(verb) + " " + resource;
    }
}
