package dev.upshift.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.cli.support.TargetOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Derives the manual's command reference from the model that {@code --help} is printed from. */
class CommandReferenceTest {
    private static final String UPDATE = "upshift.updateReference";
    private static final Path PAGE = Path.of("docs/command-reference.md");
    private static final Pattern FLAG = Pattern.compile("(?<![\\w`-])--[a-z][a-z-]*");

    private final CommandLine root = HelpTest.root(Path.of(""));

    @Test
    void thePageDescribesTheCommandsAsTheyAreNow() throws IOException {
        if (Boolean.getBoolean(UPDATE)) {
            Files.writeString(PAGE, reference());
        }
        assertThat(PAGE)
                .as("Run `mvn test -Dtest=CommandReferenceTest -D%s`", UPDATE)
                .hasContent(reference());
    }

    @Test
    void everyFlagAndArgumentIsDescribed() {
        assertThat(commands())
                .allSatisfy(command -> assertThat(command.args())
                        .allSatisfy(arg -> assertThat(arg.description())
                                .as("%s %s", command.qualifiedName(), nameOf(arg))
                                .isNotEmpty()));
    }

    private List<CommandSpec> commands() {
        return HelpTest.below(root)
                .filter(command -> command.getSubcommands().isEmpty())
                .map(CommandLine::getCommandSpec)
                .toList();
    }

    private String reference() {
        List<String> blocks = new ArrayList<>();
        blocks.add("# Command reference");
        blocks.add("<!-- Generated: mvn test -Dtest=CommandReferenceTest -D" + UPDATE + " -->");
        blocks.add(
                "This page has the same text as `upshift COMMAND --help`. [Commands](commands.md) explains targets, output and exit codes.\n"
                        + "An argument that ends in `...` can be repeated.");
        blocks.add(commands().stream()
                .map(command ->
                        "[`%s`](#%s)".formatted(nameOf(command), nameOf(command).replace(' ', '-')))
                .collect(joining(" ·\n")));
        blocks.add("## Flags of every command");
        blocks.add(table(root.getCommandSpec().options()));
        blocks.add("## Target flags");
        blocks.add(table(targetFlags().options()));
        commands().forEach(command -> blocks.addAll(section(command)));
        return String.join("\n\n", blocks) + "\n";
    }

    private static CommandSpec targetFlags() {
        return CommandSpec.forAnnotatedObject(new TargetOptions());
    }

    private static List<String> section(CommandSpec command) {
        boolean hasTarget =
                command.mixins().values().stream().anyMatch(mixin -> mixin.userObject() instanceof TargetOptions);
        List<ArgSpec> own = Stream.<ArgSpec>concat(
                        command.positionalParameters().stream(),
                        command.options().stream()
                                .filter(option -> !option.inherited() && !option.usageHelp() && !option.versionHelp())
                                .filter(option -> !hasTarget || targetFlags().findOption(option.longestName()) == null))
                .toList();
        List<String> blocks = new ArrayList<>();
        blocks.add("## " + nameOf(command));
        blocks.add(prose(command.usageMessage().description())
                + (hasTarget ? " It takes the [target flags](#target-flags)." : ""));
        blocks.add("```text\n"
                + String.join("\n", command.usageMessage().footer())
                        .formatted()
                        .stripIndent()
                        .strip() + "\n```");
        if (!own.isEmpty()) {
            blocks.add(table(own));
        }
        return blocks;
    }

    private static String table(List<? extends ArgSpec> args) {
        return "| Argument | Meaning |\n|---|---|\n"
                + args.stream()
                        .map(arg -> "| `%s` | %s |"
                                .formatted(
                                        nameOf(arg).replace("|", "\\|"),
                                        meaningOf(arg).replace("|", "\\|")))
                        .collect(joining("\n"));
    }

    private static String meaningOf(ArgSpec arg) {
        return prose(arg.description()) + (arg.isOption() && arg.required() ? " Required." : "");
    }

    private static String nameOf(CommandSpec command) {
        return command.qualifiedName().substring("upshift ".length());
    }

    private static String nameOf(ArgSpec arg) {
        String name = arg.paramLabel();
        if (arg instanceof OptionSpec option) {
            String value = arg.arity().min() == 0 ? " [" + name + "]" : " " + name;
            name = String.join(", ", option.names()) + (arg.arity().max() == 0 ? "" : value);
        }
        return arg.isMultiValue() ? name + "..." : name;
    }

    /** Descriptions are plain text, in which Markdown would take some signs for markup. */
    private static String prose(String[] lines) {
        String text = String.join(" ", lines).replaceAll("\\s+", " ");
        return FLAG.matcher(text.replaceAll("[*<]", "\\\\$0")).replaceAll("`$0`");
    }
}
