package dev.upshift.helm;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.upshift.process.Program;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Redacts Helm's error messages so that they are safe to show. Both templates and the API server quote values in
 * errors.
 */
final class HelmErrors {
    private static final int MOST_CHARACTERS = 600;
    /** Shorter values are unlikely to be secrets, and redacting them would make the message unreadable. */
    private static final int SHORTEST_HIDDEN = 4;

    private HelmErrors() {}

    static String of(Program.Ended ended, JsonNode values) {
        String said = ended.complaint();
        List<String> hidden = scalarsIn(values)
                .flatMap(HelmErrors::formsOf)
                .filter(text -> text.length() >= SHORTEST_HIDDEN)
                .sorted(Comparator.comparingInt(String::length).reversed())
                .toList();
        for (String value : hidden) {
            said = said.replace(value, "***");
        }
        return said.length() > MOST_CHARACTERS ? said.substring(0, MOST_CHARACTERS) + "..." : said;
    }

    private static Stream<String> scalarsIn(JsonNode node) {
        if (node.isContainer()) {
            return node.valueStream().flatMap(HelmErrors::scalarsIn);
        }
        return node.isString() || node.isNumber() ? Stream.of(node.asString()) : Stream.empty();
    }

    private static Stream<String> formsOf(String value) {
        String quoted = JsonMapper.shared().writeValueAsString(value);
        return Stream.concat(
                value.lines().map(String::strip),
                Stream.of(
                        quoted.substring(1, quoted.length() - 1),
                        Base64.getEncoder().encodeToString(value.getBytes(UTF_8))));
    }
}
