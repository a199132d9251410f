package dev.upshift.lab.cluster;

import dev.upshift.store.Json;
import java.util.Arrays;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** Builds JSON from YAML templates. */
public final class YamlTemplates {
    private YamlTemplates() {}

    /** Each {@code %s} takes a value as JSON, so nothing needs quoting. */
    public static ObjectNode object(String template, Object... values) {
        return (ObjectNode) value(template, values);
    }

    public static JsonNode value(String template, Object... values) {
        Object[] json =
                Arrays.stream(values).map(Json.MAPPER::writeValueAsString).toArray();
        return YAMLMapper.shared().readTree(values.length == 0 ? template : template.formatted(json));
    }
}
