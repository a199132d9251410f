package dev.upshift.helm;

import dev.upshift.model.ObjectRef;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The objects of a release, as a flat map of their fields, so that two manifests can be compared field by field. */
final class Manifest {
    private static final Pattern SEPARATOR = Pattern.compile("(?m)^---(?=\\s|$)");
    private static final Pattern SOURCE = Pattern.compile("(?m)^# Source: (.+)$");

    /** @param path empty for the object itself */
    record Field(ObjectRef object, String path) {}

    private final Map<Field, String> values = new LinkedHashMap<>();
    private final Map<ObjectRef, String> sources = new HashMap<>();

    private Manifest() {}

    /** Empty if it is not valid YAML. */
    static Optional<Manifest> parse(String yaml, String namespace) {
        Manifest manifest = new Manifest();
        try {
            for (String document : SEPARATOR.split(yaml, -1)) {
                Matcher source = SOURCE.matcher(document);
                String template = source.find() ? source.group(1) : "";
                Charts.parseManifest(document).forEach(object -> manifest.add(object, template, namespace));
            }
            return Optional.of(manifest);
        } catch (YamlEngineException | JacksonException e) {
            return Optional.empty();
        }
    }

    private void add(JsonNode tree, String template, String releaseNamespace) {
        if (tree.path("items").isArray() && tree.path("kind").asString("").endsWith("List")) {
            tree.path("items").forEach(item -> add(item, template, releaseNamespace));
        } else if (tree instanceof ObjectNode object && object.path("metadata") instanceof ObjectNode metadata) {
            String namespace = metadata.path("namespace").asString("");
            String kind = object.path("kind").asString("");
            String name = metadata.path("name").asString("");
            ObjectRef ref = namespace.isEmpty() || namespace.equals(releaseNamespace)
                    ? ObjectRef.of(kind, name)
                    : ObjectRef.of(kind, namespace, name);
            metadata.remove(List.of("name", "namespace"));
            // The stored apiVersion is rewritten on purpose when Kubernetes removes an API.
            object.remove(List.of("apiVersion", "kind"));
            sources.put(ref, template);
            values.put(new Field(ref, ""), "");
            flatten(ref, "", object);
        }
    }

    /** Nulls and empty containers are left out, because releases of Helm differ in whether they keep them. */
    private void flatten(ObjectRef object, String path, JsonNode value) {
        if (value.isObject()) {
            value.properties()
                    .forEach(field ->
                            flatten(object, (path.isEmpty() ? "" : path + ".") + field.getKey(), field.getValue()));
        } else if (value.isArray()) {
            // By name where that is possible, so that one added container does not make all later ones differ.
            boolean named = value.valueStream()
                            .map(item -> item.path("name"))
                            .filter(JsonNode::isString)
                            .distinct()
                            .count()
                    == value.size();
            for (int index = 0; index < value.size(); index++) {
                JsonNode item = value.get(index);
                flatten(object, path + "[" + (named ? item.path("name").asString() : index) + "]", item);
            }
        } else if (!value.isNull()) {
            values.put(new Field(object, path), value.asString());
        }
    }

    /** Without the objects that came from subcharts, or that may have, because a post-renderer removed the comment that tells. */
    Manifest withoutSubcharts(Manifest parentAlone) {
        Manifest rest = new Manifest();
        values.forEach((field, value) -> {
            String source = sources.getOrDefault(field.object(), "");
            if (parentAlone.has(field.object()) || !(source.isEmpty() || source.contains("/charts/"))) {
                rest.values.put(field, value);
            }
        });
        return rest;
    }

    boolean hasSubcharts() {
        return sources.values().stream().anyMatch(source -> source.contains("/charts/"));
    }

    /** An object that only one of the two has counts once. */
    List<Field> differencesFrom(Manifest other) {
        return Stream.concat(values.keySet().stream(), other.values.keySet().stream())
                .distinct()
                .filter(field -> field.path().isEmpty() || (has(field.object()) && other.has(field.object())))
                .filter(field -> !Objects.equals(values.get(field), other.values.get(field)))
                .toList();
    }

    /** Whether two renderings disagree about the field. An object with a generated name is missing from both. */
    boolean disagreesWith(Manifest other, Field field) {
        ObjectRef object = field.object();
        if (has(object) != other.has(object)) {
            return field.path().isEmpty();
        }
        return has(object)
                ? !Objects.equals(values.get(field), other.values.get(field))
                : hasRenamed(other, object.kind()) && other.hasRenamed(this, object.kind());
    }

    private boolean hasRenamed(Manifest other, String kind) {
        return sources.keySet().stream().anyMatch(object -> object.kind().equals(kind) && !other.has(object));
    }

    /** Describes how a field would change if the other manifest replaced this one. It never quotes a value. */
    String describe(Field field, Manifest replacement) {
        String fate = !replacement.values.containsKey(field)
                ? "would be removed"
                : values.containsKey(field) ? "would change" : "would be added";
        return (field.path().isEmpty() ? "" : field.path() + " of ") + field.object() + " " + fate;
    }

    private boolean has(ObjectRef object) {
        return values.containsKey(new Field(object, ""));
    }
}
