package dev.upshift.manifest.tree;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.exc.UnexpectedEndOfInputException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;

/** Parses one document into trees of {@link Mapping}s. Scalars stay text, so that {@code 1.30} is never a number. */
public final class Trees {
    /** Large, and of no use to any rule. They are parsed, but not kept. */
    public static final Set<String> UNUSED = Set.of("fieldsV1", "openAPIV3Schema", "env", "binaryData");

    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(Limits.NESTING)
                    .maxStringLength(Limits.FILE_BYTES)
                    .build())
            .build();

    private static final Pattern STARTS_AS_JSON = Pattern.compile("(?:---)?\\s*([\\[{]|/[/*])");

    private Trees() {}

    /** JSON can hold several values in a row. YAML's flow style looks like JSON at first, and need not be. */
    public static List<JsonNode> parse(String text, int firstLine) {
        if (!STARTS_AS_JSON.matcher(text).lookingAt()) {
            return YamlTree.parse(text, firstLine);
        }
        try {
            return json(text.startsWith("---") ? text.substring("---".length()) : text, firstLine);
        } catch (Unreadable notJson) {
            try {
                return YamlTree.parse(text, firstLine);
            } catch (Unreadable notYaml) {
                throw text.contains("\":") ? notJson : notYaml;
            }
        }
    }

    public static List<JsonNode> json(String text, int firstLine) {
        try (JsonParser json = JSON.createParser(ObjectReadContext.empty(), text)) {
            List<JsonNode> values = new ArrayList<>();
            while (json.nextToken() != null) {
                values.add(value(json, firstLine - 1));
            }
            return values;
        } catch (StreamConstraintsException e) {
            throw tooDeep(firstLine);
        } catch (JacksonException e) {
            boolean cutOff = e instanceof UnexpectedEndOfInputException;
            int line = e.getLocation() == null ? 1 : Math.max(1, e.getLocation().getLineNr());
            throw new Unreadable("Not valid JSON" + (cutOff ? ": it ends too early." : "."), firstLine - 1 + line);
        }
    }

    private static JsonNode value(JsonParser json, int linesBefore) {
        if (json.isExpectedStartObjectToken()) {
            Mapping mapping = new Mapping();
            for (String key = json.nextName(); key != null; key = json.nextName()) {
                int line = linesBefore + json.currentTokenLocation().getLineNr();
                json.nextToken();
                if (UNUSED.contains(key)) {
                    json.skipChildren();
                } else {
                    mapping.set(key, value(json, linesBefore), line);
                }
            }
            return mapping;
        }
        if (json.isExpectedStartArrayToken()) {
            ArrayNode array = JsonNodeFactory.instance.arrayNode();
            while (json.nextToken() != JsonToken.END_ARRAY) {
                array.add(value(json, linesBefore));
            }
            return array;
        }
        return json.hasToken(JsonToken.VALUE_NULL)
                ? JsonNodeFactory.instance.nullNode()
                : ManifestText.of(
                        json.getString(),
                        linesBefore + json.currentTokenLocation().getLineNr(),
                        false);
    }

    public static Unreadable tooDeep(int line) {
        return new Unreadable("It nests deeper than the limit of " + Limits.NESTING + " levels.", line);
    }

    /** Empty unless the field is a scalar. */
    public static String text(JsonNode parent, String field) {
        return textOf(parent.path(field));
    }

    public static String textOf(JsonNode value) {
        return value.isValueNode() && !value.isNull() ? value.asString() : "";
    }
}
