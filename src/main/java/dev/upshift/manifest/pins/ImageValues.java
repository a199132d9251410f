package dev.upshift.manifest.pins;

import dev.upshift.manifest.tree.Trees;
import dev.upshift.manifest.tree.Unreadable;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Collects the Helm values that may keep an image at a version of its own. All other values may be secret, and are dropped. */
final class ImageValues {
    private static final int DEEPEST = 4;
    private static final Pattern PINS_IMAGE = Pattern.compile("(?s).*(\\btag|\\bdigest|ImageTag)");
    private final Map<String, String> found = new TreeMap<>();

    /** Takes a mapping, a list of them, or a string of YAML. Later values override earlier ones. */
    ImageValues add(JsonNode values) {
        if (values.isArray()) {
            values.forEach(this::add);
        } else if (values.isString()) {
            addYaml(values.asString());
        } else {
            collect("", values, 1);
        }
        return this;
    }

    void addYaml(String text) {
        try {
            Trees.parse(text, 1).forEach(tree -> collect("", tree, 1));
        } catch (Unreadable ignored) {
            // Such values are a template, and the chart's version is all that can be known.
        }
    }

    /** Takes a list of names and values, as for {@code helm --set}. */
    ImageValues addParameters(JsonNode parameters) {
        parameters.forEach(parameter -> set(Trees.text(parameter, "name"), Trees.text(parameter, "value")));
        return this;
    }

    void set(String path, String value) {
        if (!value.isEmpty() && PINS_IMAGE.matcher(path).matches()) {
            found.put(path, value);
        }
    }

    private void collect(String prefix, JsonNode mapping, int depth) {
        mapping.forEachEntry((key, value) -> {
            if (!value.isObject()) {
                set(prefix + key, Trees.textOf(value));
            } else if (depth < DEEPEST) {
                collect(prefix + key + ".", value, depth + 1);
            }
        });
    }

    Map<String, String> toMap() {
        return Map.copyOf(found);
    }
}
