package dev.upshift.proof.window;

import dev.upshift.store.Json;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * How a command ended, as its user reads it.
 *
 * @param changes what it says is still down or changed
 * @param down whether it says that something is down
 */
public record Ending(
        int exit, String output, List<String> changes, boolean down, Optional<String> restore, Optional<String> goOn) {
    public static final int KILLED = 137;

    private static final Pattern LIST =
            Pattern.compile("^Still (down|changed) .*?(?=^Restore:)", Pattern.MULTILINE | Pattern.DOTALL);

    /** Only the very last lines count: a command that is printed further up would be overlooked. */
    public static Ending ofText(int exit, String output) {
        Matcher list = LIST.matcher(output);
        boolean found = list.find();
        List<String> changes = !found
                ? List.of()
                : Stream.of(list.group().replaceAll("(?m)^\\S.*$", "").split("(?m)^ +- "))
                        .map(change -> change.replaceAll("\\s+", " ").strip())
                        .filter(change -> !change.isEmpty())
                        .toList();
        return new Ending(
                exit,
                output,
                changes,
                found && list.group(1).equals("down"),
                after("Restore:", output.lines().skip(Math.max(0, output.lines().count() - 2))),
                after("Go on:", output.lines()));
    }

    /** From the last event, the error document or the status document. */
    public static Ending ofJson(int exit, String document, String output) {
        JsonNode left = Json.MAPPER.readTree(document).path("leftBehind");
        List<JsonNode> changes = left.path("changes").valueStream().toList();
        return new Ending(
                exit,
                output,
                changes.stream()
                        .map(change -> change.path("description").asString())
                        .toList(),
                changes.stream().anyMatch(change -> change.path("outage").asBoolean(false)),
                left.path("command").stringValueOpt(),
                Optional.empty());
    }

    /** The output without its line breaks. */
    public String words() {
        return output.replaceAll("\\s+", " ");
    }

    private static Optional<String> after(String label, Stream<String> lines) {
        return lines.filter(line -> line.startsWith(label))
                .map(line -> line.substring(label.length()).strip())
                .findFirst();
    }
}
