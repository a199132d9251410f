package dev.upshift.store;

import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.yaml.YAMLMapper;
import tools.jackson.dataformat.yaml.YAMLWriteFeature;

/** Writes YAML for people to read and keep. */
public final class Yaml {
    /** Every string is in quotes, since a reader would otherwise take 1.30 for the number 1.3. */
    private static final YAMLMapper WRITER = YAMLMapper.builder()
            .disable(YAMLWriteFeature.WRITE_DOC_START_MARKER, YAMLWriteFeature.SPLIT_LINES)
            .build();

    private Yaml() {}

    public static String of(JsonNode document) {
        return WRITER.writeValueAsString(document);
    }
}
