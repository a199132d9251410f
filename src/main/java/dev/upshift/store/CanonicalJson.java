package dev.upshift.store;

import java.util.TreeSet;
import tools.jackson.databind.JsonNode;

/**
 * Gives each JSON value one canonical form for digests: sorted keys, no white space, and numbers in their shortest
 * form.
 */
public final class CanonicalJson {
    private CanonicalJson() {}

    public static String of(JsonNode value) {
        StringBuilder text = new StringBuilder();
        append(value, text);
        return text.toString();
    }

    private static void append(JsonNode value, StringBuilder text) {
        if (value.isObject()) {
            String separator = "";
            text.append('{');
            for (String name : new TreeSet<>(value.propertyNames())) {
                text.append(separator)
                        .append(Json.MAPPER.writeValueAsString(name))
                        .append(':');
                append(value.get(name), text);
                separator = ",";
            }
            text.append('}');
        } else if (value.isArray()) {
            String separator = "";
            text.append('[');
            for (JsonNode element : value) {
                append(element, text.append(separator));
                separator = ",";
            }
            text.append(']');
        } else if (value.isFloatingPointNumber() && Double.isFinite(value.doubleValue())) {
            // Formatters turn 1.0 into 1 and back.
            text.append(value.decimalValue().stripTrailingZeros().toPlainString());
        } else {
            text.append(Json.MAPPER.writeValueAsString(value));
        }
    }
}
