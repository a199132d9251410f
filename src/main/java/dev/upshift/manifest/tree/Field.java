package dev.upshift.manifest.tree;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.upshift.model.Source;
import tools.jackson.databind.JsonNode;

/**
 * A key with a single value, and where a file has it.
 *
 * @param place the file, and the line of the key
 * @param value empty if the key is missing
 * @param beside the value of another key of the same mapping, which tells the field from others on its line; or empty
 */
public record Field(Source place, String key, String value, String beside) {
    public static Field of(JsonNode parent, String key, String beside, Source source) {
        return new Field(Mapping.placeOf(parent, key, source), key, Trees.text(parent, key), beside);
    }

    public String file() {
        return requireNonNull(place.file());
    }

    public int line() {
        return requireNonNullElse(place.line(), 1);
    }
}
