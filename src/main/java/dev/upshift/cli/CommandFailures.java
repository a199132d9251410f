package dev.upshift.cli;

import static java.util.Objects.requireNonNullElse;

import dev.upshift.cli.support.RootCommand;
import dev.upshift.cli.support.Terminal;
import dev.upshift.model.Problem;
import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.report.findings.ProblemText;
import dev.upshift.store.DocumentKind;
import dev.upshift.store.Documents;
import dev.upshift.store.Spelling;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;

/** Turns whatever ends a command into one message and an exit code. */
record CommandFailures(RootCommand root, List<String> args) {
    private static final Pattern ASKS_FOR_JSON =
            Pattern.compile("(?i).* (-o[ =]?|--output[ =])json .*", Pattern.DOTALL);

    int report(Throwable failure) {
        Problem found = problemOf(failure);
        Problem problem = found.leftBehind() == null
                ? found.leaving(root.signal().leftBehind().orElse(null))
                : found;
        Terminal terminal = root.terminal();
        // Parsing may have stopped before it reached -o.
        if (ASKS_FOR_JSON.matcher(" " + String.join(" ", args) + " ").matches()) {
            terminal.out().println(Documents.formatLine(DocumentKind.ERROR, problem));
        }
        terminal.out().flush();
        terminal.err().print(ProblemText.render(problem, terminal.styleOf(Terminal.Channel.ERR)));
        if (root.debug()) {
            failure.printStackTrace(terminal.err());
        }
        return problem.reason().exitCode().number();
    }

    private static Problem problemOf(Throwable failure) {
        // An OutOfMemoryError from a worker thread is wrapped in another exception.
        if (Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .anyMatch(OutOfMemoryError.class::isInstance)) {
            return new Problem(
                    Reason.OUT_OF_MEMORY,
                    "Java ran out of memory, with a heap of "
                            + (Runtime.getRuntime().maxMemory() >> 20) + " MB.",
                    "Increase the heap size, for example with UPSHIFT_JAVA_OPTS=-Xmx2g. If an apply was running, run it again to resume.");
        }
        if (failure instanceof UpshiftException known) {
            return known.problem();
        }
        if (failure instanceof ParameterException usage) {
            String help = "'" + usage.getCommandLine().getCommandSpec().qualifiedName()
                    + " --help' lists the options and arguments.";
            String message = requireNonNullElse(usage.getMessage(), "").replaceFirst("^Error: ", "");
            return new Problem(
                    Reason.BAD_USAGE, message.endsWith(".") ? message : message + ".", suggestion(usage) + help);
        }
        return new Problem(
                Reason.INTERNAL_ERROR,
                "Upshift hit an unexpected error: " + failure + ".",
                "Run the command again with --debug, and report its output as a bug. If an apply was running, run it again to resume.");
    }

    private static String suggestion(ParameterException usage) {
        Set<String> commands = usage.getCommandLine().getSubcommands().keySet();
        if (String.valueOf(usage.getMessage()).startsWith("Missing required subcommand")) {
            return "Add one of these subcommands: " + String.join(", ", commands) + ". ";
        }
        if (!(usage instanceof CommandLine.UnmatchedArgumentException unmatched)
                || unmatched.getUnmatched().isEmpty()) {
            return "";
        }
        CommandSpec command = usage.getCommandLine().getCommandSpec();
        List<String> known = Stream.concat(commands.stream(), command.optionsMap().keySet().stream())
                .toList();
        return Spelling.nearest(unmatched.getUnmatched().get(0), known)
                .map(near -> "Did you mean " + near + "? ")
                .orElse("");
    }
}
