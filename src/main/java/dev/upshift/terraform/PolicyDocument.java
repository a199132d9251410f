package dev.upshift.terraform;

import dev.upshift.store.Json;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A role's trust policy or a key policy, as far as it says which principals it allows. Conditions are not evaluated. */
record PolicyDocument(List<JsonNode> statements) {
    private static final String EVERYONE = "*";
    private static final Set<String> ESSENTIAL_ACTIONS =
            Set.of("*", "kms:*", "kms:Decrypt", "sts:*", "sts:AssumeRole", "sts:AssumeRoleWithWebIdentity");

    static PolicyDocument at(Arguments arguments, String path) {
        return new PolicyDocument(arguments
                .texts(path)
                .flatMap(text -> Json.objectIn(text).stream())
                .map(policy -> policy.path("Statement"))
                .flatMap(statement -> statement.isArray() ? statement.valueStream() : Stream.of(statement))
                .toList());
    }

    /** The principals that it names and allows. */
    Stream<String> allowed() {
        return with("Allow")
                .flatMap(PolicyDocument::principalsOf)
                .filter(principal -> !principal.equals(EVERYONE) && allows(principal));
    }

    boolean allows(String principal) {
        Predicate<JsonNode> applies = statement ->
                principalsOf(statement).anyMatch(named -> named.equals(principal) || named.equals(EVERYONE));
        return with("Allow").anyMatch(applies)
                && with("Deny")
                        .filter(statement -> !statement.has("Condition")
                                && Arguments.textsIn(statement.path("Action")).anyMatch(ESSENTIAL_ACTIONS::contains))
                        .noneMatch(applies);
    }

    private Stream<JsonNode> with(String effect) {
        return statements.stream()
                .filter(statement -> statement.path("Effect").asString("").equals(effect));
    }

    /** IAM stores an account id as the ARN of the account's root, in whichever partition. */
    private static Stream<String> principalsOf(JsonNode statement) {
        JsonNode principal = statement.path("Principal");
        return (principal.isObject() ? principal.valueStream() : Stream.of(principal))
                .flatMap(Arguments::textsIn)
                .map(name -> name.replaceFirst("^(?:arn:[\\w-]+:iam::)?(\\d{12})(?::root)?$", "$1:root"));
    }
}
