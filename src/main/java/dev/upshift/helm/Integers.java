package dev.upshift.helm;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;

/**
 * The integers among a release's values. Helm reads an integer from {@code --set} as an integer, but from a file as a
 * float, which a template prints with an exponent from a million up. Its stored record does not say which was used.
 */
final class Integers {
    private static final long PRINTED_WITH_EXPONENT = 1_000_000;

    private Integers() {}

    /** JSON pointers to all of them. */
    static List<String> in(JsonNode values) {
        return under(JsonPointer.empty(), values).toList();
    }

    static List<String> largeIn(JsonNode values) {
        return in(values).stream()
                .filter(pointer -> Math.abs(values.at(pointer).asDouble()) >= PRINTED_WITH_EXPONENT)
                .toList();
    }

    private static Stream<String> under(JsonPointer pointer, JsonNode value) {
        if (value.isArray()) {
            return IntStream.range(0, value.size())
                    .boxed()
                    .flatMap(index -> under(pointer.appendIndex(index), value.get(index)));
        }
        if (value.isObject()) {
            // --set cannot name an empty key.
            return value.properties().stream()
                    .filter(field -> !field.getKey().isEmpty())
                    .flatMap(field -> under(pointer.appendProperty(field.getKey()), field.getValue()));
        }
        return value.isIntegralNumber() && value.canConvertToLong() ? Stream.of(pointer.toString()) : Stream.empty();
    }

    /** The flags that set these values again, over a file that has them all. One that the values lack is left out. */
    static List<String> asFlags(JsonNode values, List<String> pointers) {
        return pointers.stream()
                .filter(pointer -> values.at(pointer).isIntegralNumber())
                .map(pointer ->
                        "--set=" + key(values, JsonPointer.compile(pointer)).substring(1) + "="
                                + values.at(pointer).asLong())
                .toList();
    }

    private static String key(JsonNode parent, JsonPointer pointer) {
        if (pointer.matches()) {
            return "";
        }
        return parent.isArray()
                ? "[" + pointer.getMatchingIndex() + "]" + key(parent.path(pointer.getMatchingIndex()), pointer.tail())
                : "." + pointer.getMatchingProperty().replaceAll("[\\\\.,=\\[]", "\\\\$0")
                        + key(parent.path(pointer.getMatchingProperty()), pointer.tail());
    }
}
