package dev.upshift.lab.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Follows one list through a watch. It goes on from where it was after a swap, so it misses no change. */
public final class Mirror implements AutoCloseable {
    private final Map<String, JsonNode> byUid = new ConcurrentHashMap<>();
    private final Consumer<Collection<JsonNode>> listener;
    private final Loop loop;
    private volatile @Nullable String version;

    /** The listener is given the whole list at first, and again after every single change. */
    public Mirror(Api api, String path, Consumer<Collection<JsonNode>> listener) {
        this.listener = listener;
        loop = new Loop("watch of " + path, () -> {
            if (version == null) {
                JsonNode list = api.send("GET", path, null).require();
                list.path("items").forEach(item -> byUid.put(uid(item), item));
                reached(list);
            }
            api.watch(path, version, this::apply);
        });
    }

    private void apply(JsonNode event) {
        JsonNode object = event.path("object");
        switch (event.path("type").asString("")) {
            case "ADDED", "MODIFIED" -> byUid.put(uid(object), object);
            case "DELETED" -> byUid.remove(uid(object));
            default -> {
                assertThat(object.path("code").asInt(0))
                        .as("Changes were missed: %s", event)
                        .isNotEqualTo(410);
                throw new Api.Away("The watch ended with " + event, null);
            }
        }
        reached(object);
    }

    private void reached(JsonNode object) {
        version = object.at("/metadata/resourceVersion").asString();
        listener.accept(byUid.values());
    }

    static String uid(JsonNode object) {
        return object.at("/metadata/uid").asString();
    }

    List<JsonNode> items() {
        loop.requireWorking();
        return List.copyOf(byUid.values());
    }

    @Override
    public void close() {
        loop.close();
    }
}
