package dev.upshift.manifest.tree;

import dev.upshift.model.Source;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** A JSON or YAML mapping that records the line of each key. */
@SuppressWarnings("unchecked") // Inherited from ObjectNode's own overrides.
public final class Mapping extends ObjectNode {
    private static final Set<String> VERSION_KEYS = Set.of("apiVersion", "version", "kubeVersion");

    private final transient Map<String, Integer> lines = new HashMap<>();
    private boolean namesVersion;

    public Mapping() {
        super(JsonNodeFactory.instance);
    }

    /** Empty for an object that did not come from a file. */
    public static Optional<Integer> lineOf(JsonNode parent, String key) {
        return parent instanceof Mapping mapping ? Optional.ofNullable(mapping.lines.get(key)) : Optional.empty();
    }

    /** The source at the key's line, if that is known. */
    public static Source placeOf(JsonNode parent, String key, Source source) {
        return lineOf(parent, key).map(source::at).orElse(source);
    }

    /**
     * Whether an API version or a Kubernetes version may be written anywhere in the tree. It is noted while parsing, so that a
     * search can pass over every other branch.
     */
    public static boolean namesVersion(JsonNode tree) {
        if (tree.isArray()) {
            for (JsonNode item : tree) {
                if (namesVersion(item)) {
                    return true;
                }
            }
        }
        return tree instanceof Mapping mapping ? mapping.namesVersion : tree instanceof ManifestText;
    }

    /** A repeated key replaces the earlier one, as it does for Helm and kubectl. */
    public void set(String key, JsonNode value, int line) {
        set(key, value);
        lines.put(key, line);
        namesVersion = namesVersion || VERSION_KEYS.contains(key) || namesVersion(value);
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
