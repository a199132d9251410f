package dev.upshift.cli;

import dev.upshift.cli.support.Subcommand;
import dev.upshift.model.ExitCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;

@Command(
        name = "completion",
        description = "Print a script that completes commands and flags in your shell.",
        footer = "  upshift completion bash")
final class CompletionCommand extends Subcommand {
    enum Shell {
        BASH,
        ZSH,
        FISH
    }

    @Parameters(paramLabel = "SHELL", description = "bash, zsh or fish. Source the output in that shell.")
    private Shell shell;

    @Override
    public ExitCode run() {
        CommandLine all = Commands.under(root());
        // The script for bash sets zsh up to run it too.
        print(style -> shell == Shell.FISH
                ? fish(all.getCommandSpec(), "true").collect(Collectors.joining())
                : AutoComplete.bash("upshift", all));
        return ExitCode.OK;
    }

    /** @param reached a condition that holds once the command has been typed */
    private static Stream<String> fish(CommandSpec command, String reached) {
        Set<String> children = command.subcommands().keySet();
        String here = children.isEmpty()
                ? reached
                : reached + "; and not __fish_seen_subcommand_from " + String.join(" ", children);
        Stream<String> flags = command.options().stream()
                .map(option -> line(
                        here,
                        "-l " + option.longestName().substring(2)
                                + (option.arity().min() > 0 ? " -r" : ""),
                        option.description()));
        List<String> lines = new ArrayList<>(flags.toList());
        for (CommandLine subcommand : command.subcommands().values()) {
            CommandSpec child = subcommand.getCommandSpec();
            lines.add(line(here, "-f -a " + child.name(), child.usageMessage().description()));
            fish(child, reached + "; and __fish_seen_subcommand_from " + child.name())
                    .forEach(lines::add);
        }
        return lines.stream();
    }

    private static String line(String condition, String what, String[] description) {
        return "complete -c upshift -n '%s' %s -d '%s'\n"
                .formatted(condition, what, String.join(" ", description).replace("'", "\\'"));
    }
}
