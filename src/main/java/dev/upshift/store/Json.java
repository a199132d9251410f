package dev.upshift.store;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.upshift.model.Durations;
import java.lang.reflect.RecordComponent;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.util.DefaultIndenter;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.core.util.Separators;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.EnumNamingStrategies;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.cfg.EnumFeature;
import tools.jackson.databind.cfg.MapperConfig;
import tools.jackson.databind.introspect.Annotated;
import tools.jackson.databind.introspect.AnnotatedParameter;
import tools.jackson.databind.introspect.JacksonAnnotationIntrospector;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLAnchorReplayingFactory;
import tools.jackson.dataformat.yaml.YAMLMapper;

/**
 * Converts records to and from JSON. Enums are kebab-case, durations read like {@code 1h30m}, and what does not apply
 * is left out. On reading, a missing list or map is empty, a missing boolean or number is false or 0, and any other
 * component that is not {@code @Nullable} is required: that is what lets formats gain fields.
 */
public final class Json {
    public static final JsonMapper MAPPER = JsonMapper.builder()
            .annotationIntrospector(new Nullness())
            .addModule(new SimpleModule()
                    .addSerializer(Duration.class, new DurationWriter())
                    .addDeserializer(Duration.class, new DurationReader()))
            .enumNamingStrategy(EnumNamingStrategies.KEBAB_CASE)
            .changeDefaultPropertyInclusion(inclusion -> inclusion.withValueInclusion(JsonInclude.Include.NON_NULL))
            .changeDefaultVisibility(visibility -> visibility.withIsGetterVisibility(Visibility.NONE))
            .disable(MapperFeature.SORT_PROPERTIES_ALPHABETICALLY)
            .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
            .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
            .enable(EnumFeature.READ_UNKNOWN_ENUM_VALUES_USING_DEFAULT_VALUE)
            .enable(EnumFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
            .build();

    /** Indents as jq does: two spaces, {@code "a": 1}, and one array element a line. */
    public static final ObjectWriter PRETTY = MAPPER.writer()
            .with(new DefaultPrettyPrinter(Separators.createDefaultInstance()
                            .withObjectNameValueSpacing(Separators.Spacing.AFTER)
                            .withObjectEmptySeparator("")
                            .withArrayEmptySeparator(""))
                    .withObjectIndenter(new DefaultIndenter("  ", "\n"))
                    .withArrayIndenter(new DefaultIndenter("  ", "\n")));

    private Json() {}

    /** The object that a text of JSON or YAML holds, if it holds one. No text at all is an object without fields. */
    public static Optional<ObjectNode> objectIn(@Nullable String text) {
        if (text == null || text.isBlank()) {
            return Optional.of(MAPPER.createObjectNode());
        }
        // JSON comes first, because YAML does not allow the tabs that can indent it.
        return objectIn(text, MAPPER).or(() -> objectIn(text, Aliased.YAML));
    }

    private static Optional<ObjectNode> objectIn(String text, ObjectMapper format) {
        try {
            return format.readTree(text) instanceof ObjectNode object ? Optional.of(object) : Optional.empty();
        } catch (JacksonException e) {
            return Optional.empty();
        }
    }

    /** The plain mapper reads an alias as the name of its anchor. This one is made only when some text is not JSON. */
    private static final class Aliased {
        static final YAMLMapper YAML = new YAMLMapper(new YAMLAnchorReplayingFactory());
    }

    /** Enforces the JSpecify nullness annotations of the records that files are read into. */
    private static final class Nullness extends JacksonAnnotationIntrospector {
        @Override
        public JsonSetter.Value findSetterInfo(MapperConfig<?> config, Annotated annotated) {
            if (!(annotated instanceof AnnotatedParameter parameter)
                    || !parameter.getDeclaringClass().isRecord()) {
                return super.findSetterInfo(config, annotated);
            }
            RecordComponent component = parameter.getDeclaringClass().getRecordComponents()[parameter.getIndex()];
            Class<?> type = component.getType();
            if (type.isPrimitive() || component.getAnnotatedType().isAnnotationPresent(Nullable.class)) {
                return JsonSetter.Value.empty();
            }
            boolean container = Collection.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type);
            return container
                    ? JsonSetter.Value.forValueNulls(Nulls.AS_EMPTY, Nulls.FAIL)
                    : JsonSetter.Value.forValueNulls(Nulls.FAIL);
        }
    }

    private static final class DurationWriter extends ValueSerializer<Duration> {
        @Override
        public void serialize(Duration value, JsonGenerator json, SerializationContext context) {
            json.writeString(Durations.format(value));
        }
    }

    private static final class DurationReader extends ValueDeserializer<Duration> {
        @Override
        public Duration deserialize(JsonParser json, DeserializationContext context) {
            String text = json.getValueAsString("");
            try {
                return Durations.parse(text);
            } catch (IllegalArgumentException e) {
                throw context.weirdStringException(text, Duration.class, e.getMessage());
            }
        }
    }

    /** The objects as a Kubernetes List, which kubectl can apply. */
    public static ObjectNode kubernetesList(List<? extends JsonNode> objects) {
        ObjectNode list = MAPPER.createObjectNode().put("apiVersion", "v1").put("kind", "List");
        list.putArray("items").addAll(objects);
        return list;
    }
}
