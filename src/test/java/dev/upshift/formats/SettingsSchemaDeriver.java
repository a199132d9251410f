package dev.upshift.formats;

import dev.upshift.model.Durations;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Version;
import dev.upshift.model.settings.Key;
import dev.upshift.model.settings.ObjectPattern;
import dev.upshift.model.settings.Timeout;
import dev.upshift.store.Json;
import dev.upshift.store.YamlRecords;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.net.URI;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** Derives the schema of a file that a person writes. Its descriptions are written by hand, in the published schema. */
final class SettingsSchemaDeriver {
    private static final String VERSION = "{'type': ['string', 'number'], 'pattern': '^[vV]?[0-9]+[.][0-9]+'}";
    private static final Map<Class<?>, String> SCALARS = Map.of(
            boolean.class, "{'type': 'boolean'}",
            Boolean.class, "{'type': 'boolean'}",
            BigDecimal.class, "{'type': 'number'}",
            Duration.class,
                    "{'type': 'string', 'minLength': 2, 'pattern': '^([0-9]+h)?([0-9]+m)?([0-9]+s)?([0-9]+ms)?$'}",
            LocalDate.class, "{'type': 'string', 'format': 'date'}",
            URI.class, "{'type': 'string', 'pattern': '^https?://[^/@]+([/?#].*)?$'}",
            ObjectPattern.class, "{'type': 'string', 'pattern': '^([*]|[^/ ]+/[^ ].*)$'}",
            Version.class, VERSION,
            KubeVersion.class, VERSION);

    private SettingsSchemaDeriver() {}

    static ObjectNode derive(Class<? extends Record> type, JsonNode published) {
        return object().put("$schema", "https://json-schema.org/draft/2020-12/schema")
                .put("title", "Upshift settings")
                .setAll(SchemaDeriver.described(published).<ObjectNode>setAll(section(type, published)));
    }

    private static ObjectNode schemaOf(AnnotatedType type, JsonNode before) {
        return SchemaDeriver.described(before).setAll(shapeOf(type, before));
    }

    private static ObjectNode shapeOf(AnnotatedType type, JsonNode before) {
        if (type.isAnnotationPresent(Key.Command.class)) {
            return parse("{'type': 'array', 'minItems': 1, 'items': {'type': ['string', 'number', 'boolean']}}");
        }
        if (type instanceof AnnotatedParameterizedType generic) {
            AnnotatedType[] parts = generic.getAnnotatedActualTypeArguments();
            return parts.length == 1
                    ? parse("{'type': ['array', 'null']}").set("items", schemaOf(parts[0], before.path("items")))
                    : map((Class<?>) parts[0].getType(), parts[1], before);
        }
        Class<?> raw = (Class<?>) type.getType();
        if (YamlRecords.isSection(raw)) {
            return section(raw, before);
        }
        if (raw.isEnum()) {
            return object().set("enum", Json.MAPPER.valueToTree(raw.getEnumConstants()));
        }
        if (List.of(int.class, Integer.class, long.class, Long.class).contains(raw)) {
            Key.Range range = type.getAnnotation(Key.Range.class);
            ObjectNode schema = object().put("type", "integer").put("minimum", range == null ? 0 : range.min());
            return range == null || range.max() == Integer.MAX_VALUE ? schema : schema.put("maximum", range.max());
        }
        // The reader takes every value as it is typed, so text may look like a number.
        ObjectNode schema = parse(SCALARS.getOrDefault(raw, "{'type': ['string', 'number'], 'minLength': 1}"));
        Key.Matches form = type.getAnnotation(Key.Matches.class);
        return form == null ? schema : schema.put("pattern", "^(?:" + form.regex() + ")$");
    }

    private static ObjectNode map(Class<?> keyType, AnnotatedType valueType, JsonNode before) {
        ObjectNode schema = parse("{'type': ['object', 'null']}");
        if (!keyType.isEnum()) {
            if (SCALARS.containsKey(keyType)) {
                schema.putObject("propertyNames")
                        .set("pattern", parse(SCALARS.get(keyType)).get("pattern"));
            }
            return schema.set("additionalProperties", schemaOf(valueType, before.path("additionalProperties")));
        }
        ObjectNode properties = schema.put("additionalProperties", false).putObject("properties");
        for (Enum<?> constant : (Enum<?>[]) keyType.getEnumConstants()) {
            String key = YamlRecords.keyOf(constant);
            ObjectNode property = schemaOf(valueType, before.path("properties").path(key));
            if (constant instanceof Timeout timeout) {
                property.put("default", Durations.format(timeout.byDefault()));
            }
            properties.set(key, property);
        }
        return schema;
    }

    private static ObjectNode section(Class<?> type, JsonNode before) {
        List<RecordComponent> keys = YamlRecords.keysOf(type);
        Key.ExactlyOne choice = type.getAnnotation(Key.ExactlyOne.class);
        ObjectNode schema = parse("{'type': ['object', 'null'], 'additionalProperties': false}");
        JsonNode published = before.has("anyOf") ? before.at("/anyOf/1") : before;
        for (RecordComponent key : keys) {
            ObjectNode property = schemaOf(
                    key.getAnnotatedType(), published.path("properties").path(key.getName()));
            Key.Default byDefault = key.getAnnotation(Key.Default.class);
            if (byDefault != null) {
                property.set("default", YAMLMapper.shared().readTree(byDefault.value()));
            }
            if (key.getAnnotatedType().isAnnotationPresent(Nullable.class) && property.has("required")) {
                property.putArray("type").add("object").add("null");
            }
            if (YamlRecords.isRequired(key)) {
                schema.put("type", "object").withArrayProperty("required").add(key.getName());
            }
            schema.withObjectProperty("properties").set(key.getName(), property);
        }
        if (choice != null) {
            ArrayNode options = schema.put("type", "object").putArray("oneOf");
            List.of(choice.of())
                    .forEach(key -> options.addObject().putArray("required").add(key));
        }
        for (RecordComponent key : keys) {
            if (key.isAnnotationPresent(Key.Shorthand.class)) {
                ObjectNode either = object();
                either.putArray("anyOf")
                        .add(schemaOf(key.getAnnotatedType(), before.at("/anyOf/0")))
                        .add(schema);
                return either;
            }
        }
        return schema;
    }

    private static ObjectNode parse(String json) {
        return (ObjectNode) Json.MAPPER.readTree(json.replace('\'', '"'));
    }

    private static ObjectNode object() {
        return Json.MAPPER.createObjectNode();
    }
}
