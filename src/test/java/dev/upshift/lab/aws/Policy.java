package dev.upshift.lab.aws;

import dev.upshift.store.Json;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Evaluates an IAM policy document, as far as wildcards and the operators StringEquals, StringLike and Null go. */
record Policy(JsonNode document) {
    static final Policy ADMINISTRATOR = new Policy(Json.MAPPER.readTree("""
            {"Statement": [{"Effect": "Allow", "Action": "*", "Resource": "*"}]}"""));

    /** One thing that AWS authorizes. */
    record Access(String action, String resource, Map<String, String> context) {
        Access(String action, String resource) {
            this(action, resource, Map.of());
        }
    }

    /** As the simulator names it. */
    String decide(Access access) {
        List<String> effects = covering(access)
                .filter(statement -> conditionsOf(statement).allMatch(condition -> condition.holdsIn(access.context())))
                .map(statement -> statement.path("Effect").asString())
                .toList();
        if (effects.contains("Deny")) {
            return "explicitDeny";
        }
        return effects.isEmpty() ? "implicitDeny" : "allowed";
    }

    List<String> missingKeys(Access access) {
        return covering(access)
                .flatMap(Policy::conditionsOf)
                .map(Condition::key)
                .filter(key -> !access.context().containsKey(key))
                .toList();
    }

    private Stream<JsonNode> covering(Access access) {
        return document.path("Statement")
                .valueStream()
                .filter(statement -> matchesAny(statement.path("Action"), access.action())
                        && matchesAny(statement.path("Resource"), access.resource()));
    }

    private record Condition(String operator, String key, JsonNode values) {
        boolean holdsIn(Map<String, String> context) {
            return switch (operator) {
                case "Null" -> values.asBoolean() != context.containsKey(key);
                case "StringEquals", "StringLike" -> context.containsKey(key) && matchesAny(values, context.get(key));
                default -> throw new IllegalArgumentException("The lab's IAM has no operator " + operator);
            };
        }
    }

    private static Stream<Condition> conditionsOf(JsonNode statement) {
        return statement
                .path("Condition")
                .propertyStream()
                .flatMap(operator -> operator.getValue()
                        .propertyStream()
                        .map(key -> new Condition(operator.getKey(), key.getKey(), key.getValue())));
    }

    private static boolean matchesAny(JsonNode patterns, String text) {
        return (patterns.isArray() ? patterns.valueStream() : Stream.of(patterns))
                .anyMatch(pattern ->
                        text.matches(Pattern.quote(pattern.asString()).replace("*", "\\E.*\\Q")));
    }
}
