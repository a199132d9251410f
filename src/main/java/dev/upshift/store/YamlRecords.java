package dev.upshift.store;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.upshift.model.Names;
import dev.upshift.model.settings.Key;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.exc.ValueInstantiationException;
import tools.jackson.databind.node.ObjectNode;

/**
 * Reads YAML that a person wrote into records. Each value is checked against its component's type and {@link Key} rules
 * while its line is still known. The result is the record's usual JSON, which {@link Json#MAPPER} binds.
 */
public final class YamlRecords {
    private static final Pattern DECIMAL =
            Pattern.compile("[-+]?(\\d{1,18}(\\.\\d{1,18})?|\\.\\d{1,18})([eE][-+]?\\d{1,2})?");
    private static final Pattern BOOLEAN = Pattern.compile("true|True|TRUE|false|False|FALSE");

    private final Path folder;
    private final Set<List<String>> takenNames = new HashSet<>();

    /** @param folder where relative paths start */
    YamlRecords(Path folder) {
        this.folder = folder;
    }

    <T extends Record> T read(YamlValue value, Class<T> type) {
        return Json.MAPPER.treeToValue(record(value, type), type);
    }

    /** The components that are the keys of a record's mapping. */
    public static List<RecordComponent> keysOf(Class<?> type) {
        return Arrays.stream(type.getRecordComponents())
                .flatMap(key ->
                        key.isAnnotationPresent(Key.Inline.class) ? keysOf(key.getType()).stream() : Stream.of(key))
                .toList();
    }

    /** The key for an enum's constant, such as {@code autoMode}. */
    public static String keyOf(Enum<?> constant) {
        return Pattern.compile("-(.)")
                .matcher(Names.of(constant))
                .replaceAll(match -> match.group(1).toUpperCase(Locale.ROOT));
    }

    /** A list, a map, or a section without required keys is empty when it is left out. */
    public static boolean isRequired(RecordComponent key) {
        if (isNullable(key) || key.isAnnotationPresent(Key.Default.class)) {
            return false;
        }
        Class<?> type = key.getType();
        if (isSection(type)) {
            return keysOf(type).stream().anyMatch(YamlRecords::isRequired);
        }
        return key.getAnnotatedType().isAnnotationPresent(Key.Command.class)
                || (type != List.class && type != Map.class);
    }

    /** Whether the type is written as a mapping with fixed keys. A record such as a version is written as one value. */
    public static boolean isSection(Class<?> type) {
        return type.isRecord()
                && Arrays.stream(type.getDeclaredMethods())
                        .noneMatch(method -> method.isAnnotationPresent(JsonValue.class));
    }

    private static boolean isNullable(RecordComponent key) {
        return key.getAnnotatedType().isAnnotationPresent(Nullable.class);
    }

    private ObjectNode record(YamlValue value, Class<?> type) {
        Key.IfSingleValue advice = type.getAnnotation(Key.IfSingleValue.class);
        if (advice != null && !value.isMapping() && !value.isList() && !value.isEmpty()) {
            throw value.error(value.name() + " must be a mapping, not a single value.", advice.fix());
        }
        List<RecordComponent> keys = keysOf(type);
        YamlFields fields = keys.stream()
                .filter(key -> key.isAnnotationPresent(Key.Shorthand.class) && !value.isMapping())
                .findFirst()
                .map(key -> new YamlFields(value, Map.of(key.getName(), value)))
                .orElseGet(() -> value.fields(
                        keys.stream().map(RecordComponent::getName).toList(), typed -> placeOf(typed, keys)));
        keys.stream()
                .filter(key -> key.isAnnotationPresent(Key.NotEmpty.class))
                .forEach(key -> fields.requireValueIfWritten(key.getName()));
        return components(value, fields, type);
    }

    /** The section that has this key, for one that was not indented far enough. */
    private static Optional<String> placeOf(String typed, List<RecordComponent> keys) {
        return keys.stream()
                .filter(key -> isSection(key.getType())
                        && keysOf(key.getType()).stream()
                                .anyMatch(inner -> inner.getName().equals(typed)))
                .map(RecordComponent::getName)
                .findFirst();
    }

    private ObjectNode components(YamlValue value, YamlFields fields, Class<?> type) {
        Key.ExactlyOne choice = type.getAnnotation(Key.ExactlyOne.class);
        if (choice != null) {
            fields.requireExactlyOne(List.of(choice.of()), choice.fix());
        }
        ObjectNode json = Json.MAPPER.createObjectNode();
        for (RecordComponent key : type.getRecordComponents()) {
            if (key.isAnnotationPresent(Key.Inline.class)) {
                json.set(key.getName(), components(value, fields, key.getType()));
            } else if (!isNullable(key) || fields.optional(key.getName()).isPresent()) {
                json.set(key.getName(), json(valueOf(key, fields, value), key.getAnnotatedType(), json));
            }
        }
        try {
            construct(json, type);
        } catch (Key.Invalid e) {
            String subject =
                    json.has(e.key()) ? value.pathOf(e.key()) : value.name() + " has no '" + e.key() + "', which";
            throw fields.optional(e.key()).orElse(value).error(subject + " " + e.predicate() + ".", e.fix());
        } catch (IllegalArgumentException e) {
            throw value.refused(e);
        }
        return json;
    }

    private YamlValue valueOf(RecordComponent key, YamlFields fields, YamlValue mapping) {
        Key.Default byDefault = key.getAnnotation(Key.Default.class);
        YamlValue value = isRequired(key)
                ? fields.required(key.getName())
                : fields.optional(key.getName())
                        .orElseGet(() -> mapping.implied(key.getName(), byDefault == null ? "" : byDefault.value()));
        Key.Unique unique = key.getAnnotation(Key.Unique.class);
        if (unique != null && !takenNames.add(List.of(unique.among(), value.text()))) {
            throw value.error("Two " + unique.among() + " are named '" + value.text() + "'.", "Rename one.");
        }
        return value;
    }

    /** @param siblings the earlier keys of the record that the value is in */
    private JsonNode json(YamlValue value, AnnotatedType type, ObjectNode siblings) {
        if (type.isAnnotationPresent(Key.Command.class)) {
            return Json.MAPPER.valueToTree(value.command());
        }
        if (type instanceof AnnotatedParameterizedType generic) {
            AnnotatedType[] parts = generic.getAnnotatedActualTypeArguments();
            return parts.length == 1
                    ? Json.MAPPER.createArrayNode().addAll(value.list(item -> json(item, parts[0], siblings)))
                    : map(value, parts[0], parts[1], siblings);
        }
        if (type.getType() instanceof Class<?> raw && isSection(raw)) {
            return record(value, raw);
        }
        Object scalar = scalar(value, type);
        Key.Location location = type.getAnnotation(Key.Location.class);
        if (location != null && !value.text().matches(location.unless())) {
            Path start = folder.resolve(siblings.path(location.from()).asString(""));
            return Json.MAPPER.stringNode(
                    value.parsed(start::resolve).normalize().toString());
        }
        return Json.MAPPER.valueToTree(scalar);
    }

    /** An enum's constants are fixed keys. The user chooses keys of any other type. */
    private JsonNode map(YamlValue value, AnnotatedType keyType, AnnotatedType valueType, ObjectNode siblings) {
        ObjectNode json = Json.MAPPER.createObjectNode();
        if (keyType.getType() instanceof Class<?> keys && keys.isEnum()) {
            List<Enum<?>> constants = List.of((Enum<?>[]) keys.getEnumConstants());
            YamlFields fields =
                    value.fields(constants.stream().map(YamlRecords::keyOf).toList());
            constants.forEach(constant -> fields.optional(keyOf(constant))
                    .ifPresent(item -> json.set(Names.of(constant), json(item, valueType, siblings))));
        } else {
            value.map(key -> scalar(key, keyType), item -> json(item, valueType, siblings))
                    .forEach(
                            (key, item) -> json.set(Json.MAPPER.valueToTree(key).asString(), item));
        }
        return json;
    }

    private static Object scalar(YamlValue value, AnnotatedType annotated) {
        Key.Matches form = annotated.getAnnotation(Key.Matches.class);
        if (form != null) {
            value.matching(Pattern.compile(form.regex()), form.expected());
        }
        Class<?> type = (Class<?>) annotated.getType();
        if (List.of(int.class, Integer.class, long.class, Long.class).contains(type)) {
            Key.Range range = annotated.getAnnotation(Key.Range.class);
            return range == null ? value.integer(0, Integer.MAX_VALUE) : value.integer(range.min(), range.max());
        }
        if (type == BigDecimal.class) {
            return new BigDecimal(value.matching(DECIMAL, "a number such as 0.75")).toPlainString();
        }
        if (type == boolean.class || type == Boolean.class) {
            return Boolean.valueOf(value.matching(BOOLEAN, "true or false"));
        }
        if (type == Duration.class) {
            return value.duration();
        }
        if (type == LocalDate.class) {
            return value.date();
        }
        if (type == URI.class) {
            return value.url();
        }
        return type.isEnum() ? value.oneOf(type) : value.parsed(text -> construct(Json.MAPPER.stringNode(text), type));
    }

    /** Lets the refusal of a constructor or a parser through as it was thrown. */
    private static Object construct(JsonNode json, Class<?> type) {
        try {
            return Json.MAPPER.treeToValue(json, type);
        } catch (ValueInstantiationException e) {
            throw e.getCause() instanceof IllegalArgumentException refusal ? refusal : e;
        }
    }
}
