package dev.upshift.catalog;

import dev.upshift.store.Bundled;
import dev.upshift.store.Json;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/**
 * The catalog files that ship with Upshift. A cold JVM reads JSON several times faster than YAML, so packaging puts a
 * JSON copy next to each. A copy is named after its source's content, so an outdated copy is never used.
 */
public final class BundledData {
    private BundledData() {}

    /** Writes the JSON copies into the given folder. */
    public static void main(String[] args) throws IOException {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(Path.of(args[0]), "*.yaml")) {
            for (Path file : files) {
                String yaml = Files.readString(file);
                Files.writeString(file.resolveSibling(twinOf(yaml)), Json.MAPPER.writeValueAsString(parse(yaml)));
            }
        }
    }

    static ObjectNode read(String name) {
        String yaml = Bundled.text("catalog/" + name);
        return Bundled.find("catalog/" + twinOf(yaml))
                .map(json -> (ObjectNode) Json.MAPPER.readTree(json))
                .orElseGet(() -> parse(yaml));
    }

    static String twinOf(String yaml) {
        return Integer.toHexString(yaml.hashCode()) + ".json";
    }

    static ObjectNode parse(String yaml) {
        return (ObjectNode) YAMLMapper.builder()
                .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                .build()
                .readTree(yaml);
    }
}
