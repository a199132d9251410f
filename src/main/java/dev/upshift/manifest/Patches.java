package dev.upshift.manifest;

import static java.util.Comparator.comparing;

import dev.upshift.catalog.ApiRemovals;
import dev.upshift.manifest.tree.ManifestText;
import dev.upshift.manifest.tree.Trees;
import dev.upshift.manifest.tree.Unreadable;
import dev.upshift.model.ObjectRef;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** What the patches of kustomize mean. Flux, Argo CD and helmfile write theirs in the same way. */
final class Patches {
    private static final Set<String> SELECTORS = Set.of("target", "select", "source");

    private Patches() {}

    /** Such a patch takes an object out of a base, so its old API version never reaches a cluster. */
    static boolean deletes(JsonNode patch) {
        return Trees.text(patch, "$patch").equals("delete");
    }

    /** The objects that a field selects by group, version and kind, if it names a version. The kind may be empty. */
    static Optional<ObjectRef> selectedBy(String key, JsonNode selector, ApiRemovals apis) {
        String version = Trees.text(selector, "version");
        if (!SELECTORS.contains(key) || version.isEmpty()) {
            return Optional.empty();
        }
        String group = Trees.text(selector, "group");
        String kind = Trees.text(selector, "kind");
        // Without a group, it selects the kind in whichever group has it.
        Optional<String> apiVersion = group.isEmpty()
                ? apis.removals().keySet().stream()
                        .filter(old -> old.endsWith("/" + version)
                                && apis.of(old, kind).isPresent())
                        .max(comparing(old -> apis.of(old, kind).orElseThrow().removedIn()))
                : Optional.of(group + "/" + version);
        return apiVersion.map(selected -> new ObjectRef(selected, kind, null, Trees.text(selector, "name")));
    }

    /** The operations or the objects of the patch that is written in an entry with a {@code target}. */
    static List<JsonNode> bodyOf(JsonNode entry) {
        JsonNode patch = entry.path("patch");
        try {
            List<JsonNode> trees = patch instanceof ManifestText ? Trees.parse(patch.asString(), 1) : List.of(patch);
            return trees.stream()
                    .flatMap(tree -> tree.isArray() ? tree.valueStream() : Stream.of(tree))
                    .toList();
        } catch (Unreadable e) {
            return List.of();
        }
    }

    static boolean setsApiVersion(JsonNode operation) {
        return Trees.text(operation, "path").equals("/apiVersion")
                && operation.has("value")
                && !Trees.text(operation, "op").equals("test");
    }
}
