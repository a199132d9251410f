package dev.upshift.manifest;

import static java.util.Objects.requireNonNull;

import dev.upshift.manifest.tree.Mapping;
import dev.upshift.manifest.tree.Trees;
import dev.upshift.model.ObjectRef;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * An object in a document.
 *
 * @param line the line of its {@code apiVersion} or, if it has none, that of the typed list that contains it
 */
record ManifestObject(
        JsonNode tree, ObjectRef ref, @Nullable Integer line) {

    /** The objects in a document of YAML or JSON. */
    static List<ManifestObject> parse(String text, int firstLine) {
        return Trees.parse(text, firstLine).stream()
                .flatMap(tree -> in(tree).stream())
                .toList();
    }

    /** The tree's own object, or those of its lists. */
    static List<ManifestObject> in(JsonNode tree) {
        List<ManifestObject> objects = new ArrayList<>();
        collect(tree, null, objects);
        return objects;
    }

    private static void collect(JsonNode tree, @Nullable ManifestObject typedList, List<ManifestObject> objects) {
        if (tree.isArray()) {
            tree.forEach(item -> collect(item, typedList, objects));
            return;
        }
        String apiVersion = Trees.text(tree, "apiVersion").strip();
        String kind = Trees.text(tree, "kind").strip();
        Integer line = Mapping.lineOf(tree, "apiVersion").orElse(null);
        if (typedList != null && tree.isObject()) {
            line = apiVersion.isEmpty() ? typedList.line() : line;
            apiVersion = apiVersion.isEmpty() ? requireNonNull(typedList.ref().apiVersion()) : apiVersion;
            kind = kind.isEmpty() ? typedList.ref().kind().replaceFirst("List$", "") : kind;
        }
        ManifestObject object = new ManifestObject(tree, KubeObjectReader.refOf(tree, apiVersion, kind), line);
        if (kind.endsWith("List") && tree.has("items")) {
            collect(tree.path("items"), kind.equals("List") ? null : object, objects);
        } else if (!apiVersion.isEmpty() && !kind.isEmpty()) {
            objects.add(object);
        }
    }
}
