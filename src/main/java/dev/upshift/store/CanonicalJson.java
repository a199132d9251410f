package dev.upshift.store;

import java.io.StringWriter;
import java.util.TreeSet;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.JsonNode;

/**
 * Gives each JSON value one canonical form for digests: sorted keys, no white space, and numbers in their shortest
 * form.
 */
public final class CanonicalJson {
    private CanonicalJson() {}

    public static String of(JsonNode value) {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = Json.MAPPER.createGenerator(text)) {
            write(value, json);
        }
        return text.toString();
    }

    private static void write(JsonNode value, JsonGenerator json) {
        if (value.isObject()) {
            json.writeStartObject();
            for (String name : new TreeSet<>(value.propertyNames())) {
                write(value.get(name), json.writeName(name));
            }
            json.writeEndObject();
        } else if (value.isArray()) {
            json.writeStartArray();
            value.forEach(element -> write(element, json));
            json.writeEndArray();
        } else if (value.isFloatingPointNumber() && Double.isFinite(value.doubleValue())) {
            // Formatters turn 1.0 into 1 and back.
            json.writeNumber(value.decimalValue().stripTrailingZeros().toPlainString());
        } else {
            json.writeTree(value);
        }
    }
}
