package dev.upshift.formats;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Names;
import dev.upshift.store.DocumentKind;
import dev.upshift.store.Documents;
import dev.upshift.store.Json;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Derives a document's schema from its records. Two things come from the published schema: its descriptions, which are
 * written there by hand, and which fields are required, so that a new field leaves older documents valid.
 */
final class SchemaDeriver {
    /** Users may refer to a definition by its name, so it keeps that name when its class gets another. */
    private static final Map<String, String> PUBLISHED_NAMES = Map.ofEntries(
            Map.entry("AccountResources", "Estate"),
            Map.entry("AddonVersion", "AddonBuild"),
            Map.entry("CapacityType", "Market"),
            Map.entry("DrainTarget", "Pool"),
            Map.entry("FeatureUsage", "Trait"),
            Map.entry("MigrationAction", "Move"),
            Map.entry("PlacementPatch", "Siting"),
            Map.entry("PlanProgress", "PlanInHand"),
            Map.entry("RunEvent", "Event"),
            Map.entry("SnapshotDetails", "Surroundings"),
            Map.entry("StrategyEstimate", "Cost"),
            Map.entry("TemporaryChange", "Bracket"),
            Map.entry("RolePermissions", "RoleRights"),
            Map.entry("UnreadableSource", "Unread"));

    private static final Map<Class<?>, String> SCALARS = Map.ofEntries(
            Map.entry(String.class, "{'type': 'string'}"),
            Map.entry(boolean.class, "{'type': 'boolean'}"),
            Map.entry(Boolean.class, "{'type': 'boolean'}"),
            Map.entry(int.class, "{'type': 'integer'}"),
            Map.entry(Integer.class, "{'type': 'integer'}"),
            Map.entry(long.class, "{'type': 'integer'}"),
            Map.entry(Long.class, "{'type': 'integer'}"),
            Map.entry(BigDecimal.class, "{'type': 'number'}"),
            Map.entry(URI.class, "{'type': 'string', 'format': 'uri'}"),
            Map.entry(Instant.class, "{'type': 'string', 'format': 'date-time'}"),
            Map.entry(LocalDate.class, "{'type': 'string', 'format': 'date'}"),
            Map.entry(Duration.class, "{'type': 'string', 'pattern': '^([0-9]+(h|m|s|ms))+$'}"),
            Map.entry(KubeVersion.class, "{'type': 'string', 'pattern': '^[0-9]+[.][0-9]+$'}"),
            Map.entry(JsonNode.class, "{}"));

    private final JsonNode published;
    private final Map<String, ObjectNode> definitions = new TreeMap<>();

    private SchemaDeriver(JsonNode published) {
        this.published = published;
    }

    static ObjectNode derive(DocumentKind kind, Class<?> body, JsonNode published) {
        SchemaDeriver deriver = new SchemaDeriver(published);
        ObjectNode schema = object().put("$schema", "https://json-schema.org/draft/2020-12/schema")
                .put("title", "Upshift " + Names.of(kind))
                .setAll(described(published))
                .put("type", "object");
        Documents.ENVELOPE_FIELDS.forEach(schema.putArray("required")::add);
        ObjectNode properties = schema.putObject("properties");
        properties.putObject("kind").put("const", Names.of(kind));
        properties.putObject("formatVersion").put("const", Documents.FORMAT_VERSION);
        properties.putObject("toolVersion").put("type", "string");
        deriver.addShape(schema, body, published);
        if (!deriver.definitions.isEmpty()) {
            schema.putObject("$defs").setAll(deriver.definitions);
        }
        return schema;
    }

    private ObjectNode schemaOf(Type type) {
        if (type instanceof ParameterizedType generic) {
            Type[] arguments = generic.getActualTypeArguments();
            return generic.getRawType() == Map.class
                    ? object().put("type", "object").set("additionalProperties", schemaOf(arguments[1]))
                    : object().put("type", "array").set("items", schemaOf(arguments[0]));
        }
        Class<?> raw = (Class<?>) type;
        if (SCALARS.containsKey(raw)) {
            return (ObjectNode) Json.MAPPER.readTree(SCALARS.get(raw).replace('\'', '"'));
        }
        if (Arrays.stream(raw.getDeclaredMethods()).anyMatch(method -> method.isAnnotationPresent(JsonValue.class))) {
            return schemaOf(String.class);
        }
        return referenceTo(raw);
    }

    private ObjectNode referenceTo(Class<?> type) {
        String[] path = type.getCanonicalName()
                .substring(type.getPackageName().length() + 1)
                .split("\\.", 2);
        path[0] = PUBLISHED_NAMES.getOrDefault(path[0], path[0]);
        String name = String.join(".", path);
        if (!definitions.containsKey(name)) {
            JsonNode before = published.path("$defs").path(name);
            ObjectNode definition = described(before).put("type", type.isEnum() ? "string" : "object");
            definitions.put(name, definition);
            addShape(definition, type, before);
        }
        return object().put("$ref", "#/$defs/" + name);
    }

    private void addShape(ObjectNode schema, Class<?> type, JsonNode before) {
        if (type.isEnum()) {
            // Not `enum`, since values may be added.
            schema.set("examples", Json.MAPPER.valueToTree(type.getEnumConstants()));
        } else if (type.isRecord()) {
            Arrays.stream(type.getRecordComponents()).forEach(component -> addField(schema, component, before));
        } else if (type.isAnnotationPresent(JsonSubTypes.class)) {
            addVariants(schema, type);
        } else {
            throw new IllegalArgumentException("No rule gives the schema of " + type);
        }
    }

    private void addField(ObjectNode schema, RecordComponent component, JsonNode before) {
        Method accessor = component.getAccessor();
        if (accessor.isAnnotationPresent(JsonIgnore.class)) {
            return;
        }
        if (accessor.isAnnotationPresent(JsonUnwrapped.class)) {
            addShape(schema, component.getType(), before);
            return;
        }
        String name = component.getName();
        boolean alwaysWritten = !component.getAnnotatedType().isAnnotationPresent(Nullable.class)
                && !accessor.isAnnotationPresent(JsonInclude.class)
                && !component.getDeclaringRecord().isAnnotationPresent(JsonInclude.class);
        boolean promised = before.isMissingNode()
                || before.path("required")
                        .valueStream()
                        .anyMatch(field -> field.asString().equals(name));
        if (alwaysWritten && promised) {
            schema.withArrayProperty("required").add(name);
        }
        ObjectNode field = described(before.path("properties").path(name)).setAll(schemaOf(component.getGenericType()));
        schema.withObjectProperty("properties").set(name, field);
    }

    /** Each known variant is held to its shape, and an unknown one is let through. */
    private void addVariants(ObjectNode schema, Class<?> type) {
        String tag = type.getAnnotation(JsonTypeInfo.class).property();
        schema.withArrayProperty("required").add(tag);
        schema.withObjectProperty("properties").putObject(tag).put("type", "string");
        for (JsonSubTypes.Type variant : variantsOf(type).toList()) {
            String name = variant.name().isEmpty()
                    ? variant.value().getAnnotation(JsonTypeName.class).value()
                    : variant.name();
            ObjectNode branch = schema.withArrayProperty("allOf").addObject();
            branch.putObject("if").putObject("properties").putObject(tag).put("const", name);
            branch.set("then", referenceTo(variant.value()));
        }
    }

    /** A family of variants lists its own. */
    private static Stream<JsonSubTypes.Type> variantsOf(Class<?> type) {
        return Arrays.stream(type.getAnnotation(JsonSubTypes.class).value())
                .flatMap(variant -> variant.value().isInterface() ? variantsOf(variant.value()) : Stream.of(variant));
    }

    static ObjectNode described(JsonNode before) {
        return before.has("description") ? object().set("description", before.get("description")) : object();
    }

    private static ObjectNode object() {
        return Json.MAPPER.createObjectNode();
    }
}
