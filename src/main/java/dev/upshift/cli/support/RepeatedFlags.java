package dev.upshift.cli.support;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** Copies the user's flags into the commands that Upshift suggests, such as the command to resume or to restore. */
public record RepeatedFlags(CommandSpec command) {
    /** Flags that describe how the user works with this cluster, whatever the purpose of the run. */
    private static final List<String> ALWAYS = List.of(
            "--yes", "--config", "--catalog", "--as-of", "--log", "--poll-interval", "--lock-duration", "--parallel");

    /**
     * Flags that set how far the run goes. A deadline and --ignore-windows are left out: they were meant for the time of this run.
     */
    private static final List<String> TO_RESUME =
            List.of("--abandon", "--all-stages", "--supersede", "--expect-digest");

    /** For the command that restores a cluster. It is never for a fleet, so it has no {@code --parallel}. */
    public List<String> toRestore() {
        return wordsOf(ALWAYS.stream().filter(name -> !name.equals("--parallel")));
    }

    /** For a command that makes a plan. */
    public List<String> toPlan() {
        return wordsOf(Stream.of("--config", "--catalog", "--as-of", "--log"));
    }

    /** For the same command again. */
    public List<String> toResume() {
        return wordsOf(Stream.concat(TO_RESUME.stream(), ALWAYS.stream()));
    }

    /** For the same command with {@code --abandon}. */
    public List<String> toAbandon() {
        return wordsOf(ALWAYS.stream());
    }

    private List<String> wordsOf(Stream<String> names) {
        return names.flatMap(this::asTyped).toList();
    }

    /** A flag that every command takes may have been typed before this command's name. */
    private Stream<String> asTyped(String name) {
        return Stream.iterate(command, Objects::nonNull, CommandSpec::parent)
                .map(level -> level.commandLine().getParseResult())
                .filter(parsed -> parsed != null && parsed.hasMatchedOption(name))
                .limit(1)
                .map(parsed -> parsed.matchedOption(name))
                .flatMap(option -> Stream.concat(Stream.of(name), valuesOf(option)));
    }

    private static Stream<String> valuesOf(CommandLine.Model.OptionSpec option) {
        if (option.parameterConsumer() != null) {
            return Stream.of(option.<String>getValue()).filter(value -> !value.isEmpty());
        }
        return option.typeInfo().isBoolean()
                ? Stream.empty()
                : option.originalStringValues().stream().limit(1);
    }
}
