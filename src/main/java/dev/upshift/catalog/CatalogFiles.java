package dev.upshift.catalog;

import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.store.Bundled;
import dev.upshift.store.Json;
import dev.upshift.store.YamlFile;
import dev.upshift.store.YamlValue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** Reads the catalog's data files, each with the user's file of the same name, if any, merged into it. */
final class CatalogFiles {
    /** Wider than the names that are read, so that a near miss is refused rather than passed over. */
    private static final String LOOKS_LIKE_YAML = "(?i)[^.].*\\.ya?ml(\\.txt)?";

    private static final Map<Class<?>, String> NAMES = Map.ofEntries(
            Map.entry(SupportCalendar.class, "calendar.yaml"),
            Map.entry(AddonImages.class, "addon-images.yaml"),
            Map.entry(StockSettings.class, "stock-settings.yaml"),
            Map.entry(ApiRemovals.class, "api-removals.yaml"),
            Map.entry(BreakingChanges.class, "breaking-changes.yaml"),
            Map.entry(Components.class, "components.yaml"),
            Map.entry(ControllerReleases.class, "controllers.yaml"),
            Map.entry(Operators.class, "operators.yaml"),
            Map.entry(KnownWorkloads.class, "known-workloads.yaml"),
            Map.entry(WithdrawnImages.class, "withdrawn-images.yaml"));

    private static final YAMLMapper YAML = YAMLMapper.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();

    private final Map<Class<?>, Object> parts = new ConcurrentHashMap<>();

    /** The user's files are read at once, so that their errors are reported by every command. */
    static CatalogFiles overlaidBy(Path dir) {
        try (Stream<Path> files = Files.list(dir)) {
            CatalogFiles catalog = new CatalogFiles();
            files.filter(file -> nameOf(file).matches(LOOKS_LIKE_YAML)).sorted().forEach(catalog::overlay);
            return catalog;
        } catch (IOException e) {
            throw new UpshiftException(
                    Reason.BAD_FILE,
                    "The catalog folder " + dir + " does not exist, is not a folder, or cannot be read.",
                    "Give --catalog a folder of YAML files.",
                    e);
        }
    }

    /** A bundled file is read on first use, because most commands need only a few. */
    <T> T part(Class<T> type) {
        return type.cast(parts.computeIfAbsent(type, unused -> bind(bundled(type), type)));
    }

    private void overlay(Path overlay) {
        Class<?> type = typeOf(overlay);
        ObjectNode data = bundled(type);
        YamlValue overrides = YamlFile.read(overlay, Reason.BAD_FILE);
        merge(data, Json.MAPPER.createObjectNode().setAll(overrides.map(YamlValue::text, YamlValue::tree)));
        try {
            parts.put(type, bind(data, type));
        } catch (JacksonException e) {
            throw overrides.misfit(
                    e, "Correct the file. The built-in catalog file with the same name shows the format.");
        }
    }

    /** A misspelt name would otherwise be ignored in silence. */
    private static Class<?> typeOf(Path file) {
        return NAMES.keySet().stream()
                .filter(type -> nameOf(file).equals(NAMES.get(type)))
                .findFirst()
                .orElseThrow(() -> new UpshiftException(
                        Reason.BAD_FILE,
                        file + " is not one of the catalog's files, so it would have no effect.",
                        "Remove it, or name it one of: " + String.join(", ", new TreeSet<>(NAMES.values())) + "."));
    }

    private static ObjectNode bundled(Class<?> type) {
        return (ObjectNode) YAML.readTree(Bundled.text("catalog/" + NAMES.get(type)));
    }

    /** Mappings merge key by key. A list or a scalar replaces the bundled value. */
    private static void merge(ObjectNode data, ObjectNode overrides) {
        for (Map.Entry<String, JsonNode> entry : overrides.properties()) {
            if (data.get(entry.getKey()) instanceof ObjectNode inner && entry.getValue() instanceof ObjectNode update) {
                merge(inner, update);
            } else {
                data.set(entry.getKey(), entry.getValue());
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
