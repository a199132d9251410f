package dev.upshift.lab.cluster;

import dev.upshift.store.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** The lab's own client, with every right. It shares no code with the adapter that it helps to test. */
public final class Api {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    private final URI server;
    private final HttpClient http;

    /** The server did not answer, or could not just now. */
    static final class Away extends RuntimeException {
        Away(String message, @Nullable Throwable cause) {
            super(message, cause);
        }
    }

    public record Answer(int status, JsonNode body) {
        /** The body of an answer that is a success, or has one of these statuses. */
        public JsonNode require(int... alsoFine) {
            if (status / 100 != 2 && Arrays.stream(alsoFine).noneMatch(fine -> fine == status)) {
                throw new IllegalStateException("The API server answered " + status + ": " + body);
            }
            return body;
        }
    }

    Api(URI server, SSLContext tls) {
        this.server = server;
        http = HttpClient.newBuilder()
                .sslContext(tls)
                .version(HttpClient.Version.HTTP_1_1)
                .build();
    }

    public Optional<JsonNode> find(String path) {
        Answer answer = send("GET", path, null);
        return answer.status() == 404 ? Optional.empty() : Optional.of(answer.require());
    }

    public List<JsonNode> list(String path) {
        return send("GET", path, null).require().path("items").valueStream().toList();
    }

    /** Leaves an object that exists as it is. */
    public void create(JsonNode object) {
        send("POST", collectionOf(object), object).require(409);
    }

    /** Makes a custom resource that takes any fields, and waits until it is served. */
    public void define(String group, String version, String kind, boolean namespaced) {
        String plural = pluralOf(kind);
        create(YamlTemplates.object(
                """
                apiVersion: apiextensions.k8s.io/v1
                kind: CustomResourceDefinition
                metadata: {name: %s}
                spec:
                  group: %s
                  scope: %s
                  names: {plural: %s, kind: %s}
                  versions:
                  - {name: %s, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
                """, plural + "." + group, group, namespaced ? "Namespaced" : "Cluster", plural, kind, version));
        Await.until(
                kind + " to be served",
                () -> find("/apis/" + group + "/" + version + "/" + plural).isPresent());
    }

    /** Creates the object, or replaces all of it. */
    public void put(JsonNode object) {
        Answer created = send("POST", collectionOf(object), object);
        (created.status() == 409 ? send("PUT", pathOf(object), object) : created).require();
    }

    /** A strategic merge. Does nothing if the object is gone, or has another uid than the patch names. */
    public void patch(String path, JsonNode patch) {
        send("PATCH", path, patch).require(404, 409);
    }

    public void delete(String path, JsonNode options) {
        send("DELETE", path, options).require(404, 409);
    }

    public Answer send(String method, String path, @Nullable JsonNode body) {
        HttpRequest request = HttpRequest.newBuilder(server.resolve(path))
                .timeout(TIMEOUT)
                .header(
                        "Content-Type",
                        method.equals("PATCH") ? "application/strategic-merge-patch+json" : "application/json")
                .method(method, body == null ? BodyPublishers.noBody() : BodyPublishers.ofString(body.toString()))
                .build();
        HttpResponse<String> response = exchange(request, BodyHandlers.ofString());
        boolean json = response.headers().firstValue("Content-Type").orElse("").contains("json");
        return new Answer(
                response.statusCode(),
                json ? Json.MAPPER.readTree(response.body()) : Json.MAPPER.valueToTree(response.body()));
    }

    /** Hands over each event after this resource version, until the server ends the watch. */
    void watch(String path, String since, Consumer<JsonNode> listener) {
        HttpRequest request = HttpRequest.newBuilder(server.resolve(path + "?watch=true&resourceVersion=" + since))
                .build();
        try (Stream<String> lines = exchange(request, BodyHandlers.ofLines()).body()) {
            lines.map(Json.MAPPER::readTree).forEach(listener);
        } catch (UncheckedIOException | JacksonException e) {
            throw new Away("The watch of " + path + " was cut off", e);
        }
    }

    private <T> HttpResponse<T> exchange(HttpRequest request, BodyHandler<T> handler) {
        try {
            HttpResponse<T> response = http.send(request, handler);
            if (response.statusCode() >= 500) {
                throw new Away(request + " was answered with " + response.body(), null);
            }
            return response;
        } catch (IOException e) {
            throw new Away(request + " got no answer", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Away(request + " was interrupted", e);
        }
    }

    public static String name(JsonNode object) {
        return object.at("/metadata/name").asString();
    }

    static String namespace(JsonNode object) {
        return object.at("/metadata/namespace").asString("");
    }

    static String podPath(JsonNode pod) {
        return "/api/v1/namespaces/" + namespace(pod) + "/pods/" + name(pod);
    }

    static String pathOf(JsonNode object) {
        return collectionOf(object) + "/" + name(object);
    }

    private static String collectionOf(JsonNode object) {
        String version = object.path("apiVersion").asString();

        return (version.contains("/") ? "/apis/" : "/api/") + version
                + (namespace(object).isEmpty() ? "" : "/namespaces/" + namespace(object))
                + "/" + pluralOf(object.path("kind").asString());
    }

    private static String pluralOf(String kind) {
        return kind.toLowerCase(Locale.ROOT).replaceFirst("(?<![aeiou])y$", "ie") + (kind.endsWith("s") ? "es" : "s");
    }
}
