package dev.upshift.terraform;

import dev.upshift.model.terraform.Attribute;
import java.io.Writer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonPointer;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.BooleanNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Reads one of a resource's maps: its values, or a mask over them. The map is streamed. Only the few arguments that the
 * guard checks are kept, plus a digest of each other argument.
 */
final class Arguments {
    static final Arguments NONE = new Arguments();

    private static final Set<String> KEPT =
            Arrays.stream(Attribute.values()).map(Attribute::argument).collect(Collectors.toUnmodifiableSet());

    private final ObjectNode kept = Streaming.JSON.createObjectNode();
    private final Map<String, Long> digests = new HashMap<>();

    /** A mask may be a bare {@code true}, for the whole resource. */
    private boolean whole;

    private Arguments() {}

    /**
     * @param compared whether the arguments that are not kept need digests
     * @param alsoKept the arguments to keep besides those of {@link Attribute}
     */
    static Arguments read(JsonParser json, boolean compared, Set<String> alsoKept) {
        Arguments arguments = new Arguments();
        arguments.whole = json.currentToken() == JsonToken.VALUE_TRUE;
        Streaming.eachField(json, name -> {
            if (KEPT.contains(name) || alsoKept.contains(name)) {
                JsonNode tree = json.readValueAsTree();
                arguments.kept.set(name, tree);
                try (JsonParser again = Streaming.JSON.treeAsTokens(tree)) {
                    again.nextToken();
                    arguments.digests.put(name, digest(again));
                }
            } else if (compared) {
                arguments.digests.put(name, digest(json));
            } else {
                json.skipChildren();
            }
        });
        return arguments;
    }

    /** Returns zero for null, false and empty values, because providers switch between them without any real change. */
    private static long digest(JsonParser json) {
        JsonToken token = json.currentToken();
        if (token.isStructStart()) {
            long sum = 0;
            for (int index = 1; !json.nextValue().isStructEnd(); index++) {
                long place =
                        token == JsonToken.START_OBJECT ? json.currentName().hashCode() : index;
                sum += Digester.mix(digest(json)) * (2 * place + 1);
            }
            return sum;
        }
        if (token == JsonToken.VALUE_NULL || token == JsonToken.VALUE_FALSE) {
            return 0;
        }
        Digester digester = new Digester();
        json.readString(digester);
        return digester.digest;
    }

    Optional<String> text(Attribute attribute) {
        JsonNode argument = kept.path(attribute.argument());
        JsonNode value =
                attribute.field().map(field -> argument.path(0).path(field)).orElse(argument);
        return Optional.of(value)
                .filter(node -> node.isValueNode() && !node.isNull())
                .map(JsonNode::asString)
                .filter(text -> !text.isEmpty());
    }

    /** As a mask: whether it marks the attribute, or anything that holds it. */
    boolean marks(Attribute attribute) {
        JsonNode argument = kept.path(attribute.argument());
        JsonNode field = argument.path(0).path(attribute.field().orElse(""));
        return whole || Stream.of(argument, argument.path(0), field).anyMatch(BooleanNode.TRUE::equals);
    }

    /** As a mask: whether it marks any part of the argument. */
    boolean touches(String argument) {
        return whole || digestOf(argument) != 0;
    }

    /** As a mask: whether it marks anything. */
    boolean touchesAny() {
        return whole || digests.values().stream().anyMatch(digest -> digest != 0);
    }

    /** As a mask: whether it marks the value at this path, a part of it, or anything that holds it. */
    boolean touchesAt(String path) {
        for (JsonPointer place = pointer(path); place != null; place = place.head()) {
            if (kept.at(place).equals(BooleanNode.TRUE)) {
                return true;
            }
        }
        return whole || hasMark(at(path));
    }

    private static boolean hasMark(JsonNode mask) {
        return mask.equals(BooleanNode.TRUE) || mask.valueStream().anyMatch(Arguments::hasMark);
    }

    /** The value at a path such as {@code vpc_config[0].subnet_ids}, or a missing node. */
    JsonNode at(String path) {
        return kept.at(pointer(path));
    }

    /** The string at a path, or the strings of the list there. */
    Stream<String> texts(String path) {
        return textsIn(at(path));
    }

    static Stream<String> textsIn(JsonNode value) {
        return (value.isArray() ? value.valueStream() : Stream.of(value))
                .filter(JsonNode::isString)
                .map(JsonNode::asString)
                .filter(text -> !text.isEmpty());
    }

    private static JsonPointer pointer(String path) {
        return JsonPointer.compile("/" + path.replace("[0]", "/0").replace('.', '/'));
    }

    Stream<String> differencesFrom(Arguments other) {
        return Stream.concat(digests.keySet().stream(), other.digests.keySet().stream())
                .filter(name -> digestOf(name) != other.digestOf(name));
    }

    private long digestOf(String argument) {
        return digests.getOrDefault(argument, 0L);
    }

    /** Takes in a string of any length, without holding it. */
    private static final class Digester extends Writer {
        private long digest;

        /** Keeps zero as it is. */
        static long mix(long bits) {
            long spread = bits * 0x9E3779B97F4A7C15L;
            return spread ^ (spread >>> 32);
        }

        @Override
        public void write(char[] text, int offset, int length) {
            for (int at = offset; at < offset + length; at++) {
                digest = mix(digest + text[at] + 1);
            }
        }

        @Override
        public void flush() {}

        @Override
        public void close() {}
    }
}
