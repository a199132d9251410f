package dev.upshift.manifest;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** A JSON or YAML mapping that records the line of each key. */
@SuppressWarnings("unchecked") // Inherited from ObjectNode's own overrides.
final class Mapping extends ObjectNode {
    private final transient Map<String, Integer> lines = new HashMap<>();

    Mapping() {
        super(JsonNodeFactory.instance);
    }

    /** Empty for an object that did not come from a file. */
    static Optional<Integer> lineOf(JsonNode parent, String key) {
        return parent instanceof Mapping mapping ? Optional.ofNullable(mapping.lines.get(key)) : Optional.empty();
    }

    /** A repeated key replaces the earlier one, as it does for Helm and kubectl. */
    void set(String key, JsonNode value, int line) {
        set(key, value);
        lines.put(key, line);
    }

    /** What {@code <<} does: it adds only the keys that are not there yet. */
    void inherit(JsonNode other) {
        other.forEachEntry((key, value) -> {
            if (!has(key)) {
                set(key, value, lineOf(other, key).orElse(0));
            }
        });
    }
}
