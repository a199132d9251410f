package dev.upshift.catalog;

import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.store.Json;
import dev.upshift.store.YamlFile;
import dev.upshift.store.YamlValue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads the catalog's data files, each with the user's file of the same name, if any, merged into it. */
final class CatalogFiles {
    /** Wider than the names that are read, so that a near miss is refused rather than passed over. */
    private static final String LOOKS_LIKE_YAML = "(?i)[^.].*\\.ya?ml(\\.txt)?";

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
            return new CatalogFiles(files.filter(file -> nameOf(file).matches(LOOKS_LIKE_YAML))
                    .sorted()
                    .toList());
        } catch (IOException e) {
            throw new UpshiftException(
                    Reason.BAD_FILE,
                    "The catalog folder " + dir + " does not exist, is not a folder, or cannot be read.",
                    "Give --catalog a folder of YAML files.",
                    e);
        }
    }

    /**
     * A bundled file is read on first use, to keep startup fast. The user's file is read at once, so that its errors
     * are reported.
     */
    <T> Supplier<T> part(String name, Class<T> type) {
        namesRead.add(name);
        Optional<Path> overlay =
                overlays.stream().filter(file -> nameOf(file).equals(name)).findFirst();
        if (overlay.isPresent()) {
            T merged = overlaid(BundledData.read(name), overlay.get(), type);
            return () -> merged;
        }
        Map<String, T> once = new ConcurrentHashMap<>();
        return () -> once.computeIfAbsent(name, unused -> bind(BundledData.read(name), type));
    }

    private static <T> T overlaid(ObjectNode data, Path overlay, Class<T> type) {
        YamlValue theirs = YamlFile.read(overlay, Reason.BAD_FILE);
        merge(data, Json.MAPPER.createObjectNode().setAll(theirs.map(YamlValue::text, YamlValue::tree)));
        try {
            return bind(data, type);
        } catch (JacksonException e) {
            throw theirs.misfit(e, "Correct the file. The built-in catalog file with the same name shows the format.");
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

    /** Mappings merge key by key. A list or a scalar replaces the bundled value. */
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

    private static String nameOf(Path file) {
        return String.valueOf(file.getFileName());
    }
}
