package dev.upshift.lab.aws.wire;

import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Builds and reads the trees that requests and answers are made of. */
public final class WireTrees {
    private static final JsonMapper JSON = JsonMapper.shared();

    private WireTrees() {}

    /** From names and values in turn. A null value is left out, as AWS leaves out what is not set. */
    public static ObjectNode object(@Nullable Object... fields) {
        ObjectNode object = JSON.createObjectNode();
        for (int i = 0; i < fields.length; i += 2) {
            if (fields[i + 1] != null) {
                object.set((String) fields[i], JSON.valueToTree(fields[i + 1]));
            }
        }
        return object;
    }

    public static <T> List<ObjectNode> each(Collection<T> items, Function<T, ObjectNode> shape) {
        return items.stream().map(shape).toList();
    }

    public static ObjectNode parse(String json) {
        return json.isBlank() ? object() : (ObjectNode) JSON.readTree(json);
    }

    public static @Nullable String text(JsonNode input, String field) {
        return input.hasNonNull(field) ? input.get(field).asString() : null;
    }

    public static String required(JsonNode input, String field) {
        if (!input.hasNonNull(field)) {
            throw AwsError.invalidParameter(field + " is required");
        }
        return input.get(field).asString();
    }

    public static @Nullable Integer number(JsonNode input, String field) {
        return input.hasNonNull(field) ? Integer.valueOf(input.get(field).asString()) : null;
    }
}
