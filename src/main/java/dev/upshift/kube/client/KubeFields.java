package dev.upshift.kube.client;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Reads the fields of Kubernetes's JSON, where whatever is empty or zero is left out. */
public final class KubeFields {
    /** Trailing tokens are the rest of a list that is being streamed. */
    public static final JsonMapper MAPPER = JsonMapper.builder()
            .disable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    private KubeFields() {}

    public static ObjectNode object() {
        return MAPPER.createObjectNode();
    }

    public static String text(JsonNode parent, String field) {
        JsonNode value = parent.path(field);
        return value.isNull() ? "" : value.asString("");
    }

    public static @Nullable String optionalText(JsonNode parent, String field) {
        String text = text(parent, field);
        return text.isEmpty() ? null : text;
    }

    public static int count(JsonNode parent, String field) {
        return parent.path(field).asInt(0);
    }

    public static String name(JsonNode object) {
        return text(object.path("metadata"), "name");
    }

    public static String namespace(JsonNode object) {
        return text(object.path("metadata"), "namespace");
    }

    public static Map<String, String> strings(JsonNode map) {
        Map<String, String> strings = new TreeMap<>();
        map.properties()
                .forEach(entry -> strings.put(entry.getKey(), entry.getValue().asString("")));
        return Collections.unmodifiableMap(strings);
    }

    public static <T> List<T> each(JsonNode array, Function<JsonNode, T> mapper) {
        return array.valueStream().map(mapper).toList();
    }

    /** The element of an array whose field has this value, or a missing node. */
    public static JsonNode where(JsonNode array, String field, String value) {
        return array.valueStream()
                .filter(element -> text(element, field).equals(value))
                .findFirst()
                .orElse(MAPPER.missingNode());
    }

    public static JsonNode condition(JsonNode object, String type) {
        return where(object.path("status").path("conditions"), "type", type);
    }

    public static boolean isReady(JsonNode object) {
        return text(condition(object, "Ready"), "status").equals("True");
    }
}
