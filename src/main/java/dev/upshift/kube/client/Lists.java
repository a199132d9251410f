package dev.upshift.kube.client;

import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Reads whole lists page by page, holding one compressed page and one parsed item at a time.
 *
 * @param keepsFieldSets whether items say which fields each manager wrote
 */
public record Lists(ApiServer server, boolean keepsFieldSets) {
    private static final int ATTEMPTS = 3;

    public Lists(ApiServer server) {
        this(server, false);
    }

    public static Lists withFieldSets(ApiServer server) {
        return new Lists(server, true);
    }

    /** Without a namespace, the list spans all. An item that the mapper gives nothing for is left out. */
    public <T> List<T> read(ApiResource resource, @Nullable String namespace, Function<JsonNode, Optional<T>> mapper) {
        return read(Request.firstPage(resource, namespace), mapper);
    }

    public <T> List<T> read(Request firstPage, Function<JsonNode, Optional<T>> mapper) {
        List<T> items = new ArrayList<>();
        String continueToken = "";
        int attempt = 1;
        while (true) {
            Request request = firstPage.continuing(continueToken);
            Response response = server.send(request);
            if (response.status() == HttpURLConnection.HTTP_GONE && attempt < ATTEMPTS) {
                // The revision that the earlier pages came from has been compacted away.
                attempt++;
                items.clear();
                continueToken = "";
                continue;
            }
            continueToken =
                    readPage(request, response, item -> mapper.apply(item).ifPresent(items::add));
            if (continueToken.isEmpty()) {
                return List.copyOf(items);
            }
        }
    }

    public <T> List<T> readAll(ApiResource resource, @Nullable String namespace, Function<JsonNode, T> mapper) {
        return read(resource, namespace, item -> Optional.of(mapper.apply(item)));
    }

    /** Returns the token for the next page, which is empty after the last. */
    private String readPage(Request request, Response response, Consumer<JsonNode> sink) {
        String continueToken = "";
        boolean hasItems = false;
        try (InputStream in = ApiServer.successful(request, response).open();
                JsonParser json = KubeFields.MAPPER.createParser(in)) {
            json.nextToken();
            for (String field = json.nextName(); field != null; field = json.nextName()) {
                json.nextToken();
                switch (field) {
                    case "metadata" -> continueToken = KubeFields.text(json.readValueAsTree(), "continue");
                    case "items" -> hasItems = readItems(json, sink);
                    default -> json.skipChildren();
                }
            }
        } catch (IOException | JacksonException e) {
            throw KubeFailures.garbled(request, e);
        }
        if (!hasItems) {
            throw KubeFailures.garbled(request, null);
        }
        return continueToken;
    }

    /** False if the value is neither null nor an array of objects. */
    private boolean readItems(JsonParser json, Consumer<JsonNode> sink) {
        if (json.isExpectedStartArrayToken()) {
            while (json.nextToken() == JsonToken.START_OBJECT) {
                sink.accept(readPruned(json));
            }
            return json.hasToken(JsonToken.END_ARRAY);
        }
        return json.hasToken(JsonToken.VALUE_NULL);
    }

    /** Leaves out the field sets of {@code metadata.managedFields}, which are nearly half of a pod. */
    private ObjectNode readPruned(JsonParser json) {
        ObjectNode object = KubeFields.object();
        for (String field = json.nextName(); field != null; field = json.nextName()) {
            JsonToken start = json.nextToken();
            if (field.equals("fieldsV1") && !keepsFieldSets) {
                json.skipChildren();
            } else if (field.equals("metadata") && start == JsonToken.START_OBJECT) {
                object.set(field, readPruned(json));
            } else if (field.equals("managedFields") && start == JsonToken.START_ARRAY) {
                readItems(json, object.putArray(field)::add);
            } else {
                object.set(field, json.<JsonNode>readValueAsTree());
            }
        }
        return object;
    }
}
