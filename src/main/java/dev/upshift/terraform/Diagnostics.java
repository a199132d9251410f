package dev.upshift.terraform;

import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.process.Program;
import dev.upshift.store.Json;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Terraform's errors. Only their summaries are passed on: the details quote code, and the values of variables. */
record Diagnostics(List<String> summaries, String details) {
    private static final Pattern PLAIN_ERROR = Pattern.compile("(?m)^[^\\w\\n]*Error: (.*)$");

    /** Reads the {@code -json} stream, or standard error, where some errors go even with that flag. */
    static Diagnostics of(Program.Ended ended) {
        List<JsonNode> errors = ended.text()
                .lines()
                .filter(line -> line.startsWith("{"))
                .flatMap(line -> Json.objectIn(line).stream())
                .map(line -> line.path("diagnostic"))
                .filter(diagnostic -> diagnostic.path("severity").asString("").equals("error"))
                .toList();
        String plain = ended.errors().replaceAll("\\x1b\\[[0-9;]*m", "");
        Stream<String> inPlainText =
                PLAIN_ERROR.matcher(plain).results().map(found -> found.group(1).strip());
        List<String> summaries = Stream.concat(errors.stream().map(Diagnostics::summaryOf), inPlainText)
                .distinct()
                .toList();
        return new Diagnostics(
                summaries.isEmpty() ? List.of("it exited with " + ended.exit()) : summaries,
                errors.stream()
                        .map(error -> error.path("detail").asString(""))
                        .collect(Collectors.joining("\n", "", "\n" + plain)));
    }

    private static String summaryOf(JsonNode error) {
        JsonNode range = error.path("range");
        String place = range.isObject()
                ? " (" + range.path("filename").asString("") + ":"
                        + range.at("/start/line").asString("") + ")"
                : "";
        return error.path("summary").asString("") + place;
    }

    boolean says(String words) {
        return summaries.stream().anyMatch(summary -> summary.contains(words));
    }

    String complaint() {
        return String.join("; ", summaries);
    }

    /** Upshift never breaks a lock: whoever holds it may still be writing the state. */
    void requireNoLock(Terraform terraform) {
        if (!says("acquiring the state lock")) {
            return;
        }
        throw new UpshiftException(
                Reason.LOCK_HELD,
                "Terraform's state is locked by %s, for %s, since %s."
                        .formatted(
                                ofLock("Who").orElse("someone"),
                                ofLock("Operation").orElse("an operation"),
                                ofLock("Created").orElse("an unknown time")),
                "Wait for that Terraform run to finish. If it is no longer running, for example after a crash, release the lock with '%s'. Then apply the plan again."
                        .formatted(
                                terraform.asTyped("force-unlock " + ofLock("ID").orElse("LOCK_ID"))));
    }

    private Optional<String> ofLock(String field) {
        return Pattern.compile("(?m)^[^\\w\\n]*" + field + ": +(\\S.*)$")
                .matcher(details)
                .results()
                .map(found -> found.group(1).strip())
                .findFirst();
    }
}
