package dev.upshift.cli;

import dev.upshift.cli.support.RootCommand;
import dev.upshift.cli.support.StopSignal;
import dev.upshift.cli.support.Terminal;
import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.report.layout.TextStyle;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Help.Ansi;

/** The entry point. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        StopSignal signal = StopSignal.ofThisProcess();
        signal.exitWith(run(Terminal.ofThisProcess(), signal, args));
    }

    /** Runs one command, and gives its exit code. */
    public static int run(Terminal terminal, StopSignal signal, String... args) {
        RootCommand root = new RootCommand(terminal, signal);
        CommandFailures failures = new CommandFailures(root, List.of(args));
        boolean colour = terminal.styleOf(Terminal.Channel.OUT) == TextStyle.COLOUR;
        CommandLine commandLine = Commands.under(root, List.of(args))
                .setOut(terminal.out())
                .setErr(terminal.err())
                .setExpandAtFiles(false)
                .setColorScheme(CommandLine.Help.defaultColorScheme(colour ? Ansi.ON : Ansi.OFF))
                .setParameterExceptionHandler((failure, unused) -> failures.report(failure))
                .setExecutionExceptionHandler((failure, command, unused) -> failures.report(failure));

        int exitCode;
        try {
            exitCode = commandLine.execute(args);
        } catch (OutOfMemoryError | StackOverflowError failure) {
            exitCode = failures.report(failure);
        }
        if (terminal.out().checkError()) {
            exitCode = failures.report(new UpshiftException(
                    Reason.WRITE_FAILED,
                    "Standard output could not be written, so the result is incomplete.",
                    "Check the file that standard output is redirected to, and the free space on its disk."));
        }
        terminal.err().flush();
        return exitCode;
    }
}
