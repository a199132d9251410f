package dev.upshift.catalog;

import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.store.Bundled;
import dev.upshift.store.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.exc.InvalidNullException;
import tools.jackson.databind.exc.UnrecognizedPropertyException;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** Reads the catalog's data files, each with the user's file of the same name, if any, merged into it. */
final class CatalogFiles {
    private static final YAMLMapper YAML = YAMLMapper.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();

    private final List<Path> overlays;
    private final SortedSet<String> namesRead = new TreeSet<>();

    private CatalogFiles(List<Path> overlays) {
        this.overlays = overlays;
    }

    static CatalogFiles bundled() {
        return new CatalogFiles(List.of());
    }

    static CatalogFiles overlaidBy(Path dir) {
        try (Stream<Path> files = Files.list(dir)) {
            return new CatalogFiles(files.filter(file -> nameOf(file).matches("[^.].*\\.ya?ml"))
                    .sorted()
                    .toList());
        } catch (IOException e) {
            throw new UpshiftException(
                    Reason.BAD_FILE,
                    "The catalog folder " + dir + " does not exist, is no folder, or cannot be read.",
                    "Give --catalog a folder of YAML files.",
                    e);
        }
    }

    <T> T read(String name, Class<T> type) {
        namesRead.add(name);
        ObjectNode data = (ObjectNode) YAML.readTree(Bundled.text("catalog/" + name));
        Optional<Path> overlay =
                overlays.stream().filter(file -> nameOf(file).equals(name)).findFirst();
        if (overlay.isEmpty()) {
            return bind(data, type);
        }
        try {
            merge(data, parse(overlay.get()));
            return bind(data, type);
        } catch (JacksonException e) {
            throw unusable(overlay.get(), describe(e));
        }
    }

    /** A misspelt name would otherwise be ignored in silence. Call it after every file has been read. */
    void refuseUnknownFiles() {
        for (Path file : overlays) {
            if (!namesRead.contains(nameOf(file))) {
                throw new UpshiftException(
                        Reason.BAD_FILE,
                        file + " is not one of the catalog's files, so it would have no effect.",
                        "Remove it, or name it one of: " + String.join(", ", namesRead) + ".");
            }
        }
    }

    private static ObjectNode parse(Path file) {
        try {
            if (YAML.readTree(Files.readString(file)) instanceof ObjectNode mapping) {
                return mapping;
            }
            throw unusable(file, "it holds no mapping of keys to values");
        } catch (IOException e) {
            throw unusable(file, "it cannot be read as UTF-8 text");
        }
    }

    /** Mappings merge key by key; a list or a scalar replaces ours. */
    private static void merge(ObjectNode ours, ObjectNode theirs) {
        for (Map.Entry<String, JsonNode> entry : theirs.properties()) {
            if (ours.get(entry.getKey()) instanceof ObjectNode inner && entry.getValue() instanceof ObjectNode update) {
                merge(inner, update);
            } else {
                ours.set(entry.getKey(), entry.getValue());
            }
        }
    }

    private static <T> T bind(JsonNode data, Class<T> type) {
        return Json.MAPPER
                .readerFor(type)
                .with(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                .readValue(data);
    }

    private static String describe(JacksonException failure) {
        String place = failure.getPath().stream()
                .map(JacksonException.Reference::getPropertyName)
                .filter(Objects::nonNull)
                .collect(Collectors.joining(" > "));
        if (failure instanceof UnrecognizedPropertyException) {
            return "'" + place + "' is not a known key";
        }
        if (failure instanceof InvalidNullException) {
            return "'" + place + "' needs a value";
        }
        return place.isEmpty()
                ? "it is not valid YAML ("
                        + failure.getOriginalMessage().strip().replaceAll("\\s+", " ") + ")"
                : "'" + place + "' has an entry of the wrong form";
    }

    private static UpshiftException unusable(Path file, String why) {
        return new UpshiftException(
                Reason.BAD_FILE,
                "The catalog file " + file + " cannot be used: " + why + ".",
                "Correct it; docs/planning.md shows the form of each file.");
    }

    private static String nameOf(Path file) {
        return String.valueOf(file.getFileName());
    }
}
