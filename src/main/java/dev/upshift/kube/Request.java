package dev.upshift.kube;

import dev.upshift.model.Names;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** One call to the API server. Verb and resource are those of the RBAC rule that allows it. */
record Request(
        Verb verb, String resource, String path, @Nullable JsonNode body) {
    private static final int PAGE_SIZE = 500;
    private static final String FIELD_MANAGER = "?fieldManager=upshift";

    enum Verb {
        GET,
        LIST,
        CREATE,
        PATCH;

        String method() {
            return switch (this) {
                case GET, LIST -> "GET";
                case CREATE -> "POST";
                case PATCH -> "PATCH";
            };
        }

        String contentType() {
            return this == PATCH ? "application/merge-patch+json" : "application/json";
        }
    }

    static Request version() {
        return new Request(Verb.GET, "/version", "/version", null);
    }

    static Request get(ApiResource resource, @Nullable String namespace, String name) {
        return new Request(Verb.GET, resource.plural(), resource.path(namespace, name), null);
    }

    /** The first page has an empty continue token. */
    static Request page(ApiResource resource, @Nullable String namespace, String continueToken) {
        String query = "?limit=" + PAGE_SIZE + (continueToken.isEmpty() ? "" : "&continue=" + encode(continueToken));
        return new Request(Verb.LIST, resource.plural(), resource.path(namespace) + query, null);
    }

    static Request create(ApiResource resource, String namespace, JsonNode object) {
        return new Request(Verb.CREATE, resource.plural(), resource.path(namespace) + FIELD_MANAGER, object);
    }

    static Request patch(ApiResource resource, @Nullable String namespace, String name, JsonNode patch) {
        return new Request(Verb.PATCH, resource.plural(), resource.path(namespace, name) + FIELD_MANAGER, patch);
    }

    static String encode(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8);
    }

    /** Such as {@code list pods}. */
    String permission() {
        return Names.of(verb) + " " + resource;
    }
}
