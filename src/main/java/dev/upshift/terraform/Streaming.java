package dev.upshift.terraform;

import java.util.function.Consumer;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;

/** Walks JSON that is too large to hold. Each visitor must consume the value that the parser stands at. */
final class Streaming {
    /** A string that is streamed takes no memory, so it may be of any length. */
    static final JsonMapper JSON = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxStringLength(Integer.MAX_VALUE)
                            .build())
                    .disable(TokenStreamFactory.Feature.CANONICALIZE_PROPERTY_NAMES)
                    .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
                    .build())
            .disable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    private Streaming() {}

    /** Anything but an object is skipped. */
    static void eachField(JsonParser json, Consumer<String> visitor) {
        if (json.currentToken() != JsonToken.START_OBJECT) {
            json.skipChildren();
            return;
        }
        while (json.nextValue() != JsonToken.END_OBJECT) {
            visitor.accept(json.currentName());
        }
    }

    /** Goes into the one field of this name. */
    static void inField(JsonParser json, String wanted, Runnable visitor) {
        eachField(json, name -> {
            if (name.equals(wanted)) {
                visitor.run();
            } else {
                json.skipChildren();
            }
        });
    }

    /** Anything but a list is skipped. */
    static void eachElement(JsonParser json, Runnable visitor) {
        if (json.currentToken() != JsonToken.START_ARRAY) {
            json.skipChildren();
            return;
        }
        while (json.nextToken() != JsonToken.END_ARRAY) {
            visitor.run();
        }
    }

    /** Empty for anything but a string. */
    static String text(JsonParser json) {
        String text = json.currentToken() == JsonToken.VALUE_STRING ? json.getString() : "";
        json.skipChildren();
        return text;
    }
}
