package dev.upshift.cli;

import dev.upshift.catalog.Catalog;
import dev.upshift.cli.support.RootCommand;
import dev.upshift.cli.support.StopSignal;
import dev.upshift.cli.support.Terminal;
import dev.upshift.model.ExitCode;
import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.report.layout.TextStyle;
import dev.upshift.store.Bundled;
import java.util.Arrays;
import java.util.List;
import picocli.CommandLine;

/** The entry point. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        if (!asksForHelp(args)) {
            // Nearly every command needs the catalog, and it can load while the flags are parsed.
            Thread loading = new Thread(() -> Catalog.bundled().isFading(""), "upshift-catalog");
            loading.setDaemon(true);
            loading.start();
        }
        // Upshift has its own converters for these types, and picocli would load each by reflection.
        System.setProperty("picocli.converters.excludes", "java\\.(sql|time|nio)\\..*");
        StopSignal signal = StopSignal.ofThisProcess();
        int exitCode = run(Terminal.ofThisProcess(), signal, args);
        stopHttpClients();
        signal.exitWith(exitCode);
    }

    /** At exit Java waits 300 ms for threads in native code. An HTTP client has one, and cannot be closed before Java 21. */
    private static void stopHttpClients() {
        Thread[] threads = new Thread[Thread.activeCount()];
        Arrays.stream(threads, 0, Thread.enumerate(threads))
                .filter(thread -> thread.getName().startsWith("HttpClient-"))
                .forEach(Thread::interrupt);
    }

    /** Runs one command, and gives its exit code. */
    public static int run(Terminal terminal, StopSignal signal, String... args) {
        if (asksForHelp(args)) {
            terminal.out().print(Bundled.text("help.txt"));
            return (terminal.out().checkError() ? ExitCode.FAILED : ExitCode.OK).number();
        }
        RootCommand root = new RootCommand(terminal, signal);
        CommandFailures failures = new CommandFailures(root, List.of(args));
        CommandLine commandLine = new CommandLine(root);
        Commands.addTo(commandLine, List.of(args));
        commandLine
                .setOut(terminal.out())
                .setErr(terminal.err())
                .setExpandAtFiles(false)
                .setColorScheme(CommandLine.Help.defaultColorScheme(
                        terminal.styleOf(Terminal.Channel.OUT) == TextStyle.COLOUR
                                ? CommandLine.Help.Ansi.ON
                                : CommandLine.Help.Ansi.OFF))
                .setParameterExceptionHandler((failure, unused) -> failures.report(failure))
                .setExecutionExceptionHandler((failure, command, unused) -> failures.report(failure));
        Converters.register(commandLine, terminal.workingDirectory());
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
                    "Check the file or pipe that standard output is redirected to."));
        }
        terminal.err().flush();
        return exitCode;
    }

    /** The list of commands is written by hand: it groups them, and shows before picocli would have started. */
    private static boolean asksForHelp(String[] args) {
        return args.length == 1 && (args[0].equals("--help") || args[0].equals("-h"));
    }
}
