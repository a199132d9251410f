package dev.upshift.lab.tool;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.upshift.cli.Main;
import dev.upshift.cli.support.StopSignal;
import dev.upshift.cli.support.Terminal;
import dev.upshift.store.Json;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;

/**
 * The main class of a {@link WarmJvm}. It reads one command from each line of standard input, runs it with the packaged
 * tool's classes, and answers with the exit code.
 */
public final class CommandServer {
    private CommandServer() {}

    /** @param properties the system properties to set first */
    record Command(List<String> arguments, Map<String, String> properties, Path folder, Path out, Path err) {}

    public static void main(String[] args) {
        Executor worker = Executors.newSingleThreadExecutor();
        PrintWriter answers = new PrintWriter(new FileOutputStream(FileDescriptor.out), true, UTF_8);
        new BufferedReader(new InputStreamReader(System.in, UTF_8))
                .lines()
                .forEach(line -> worker.execute(() -> {
                    try {
                        answers.println(run(Json.MAPPER.readValue(line, Command.class)));
                    } catch (IOException | RuntimeException | Error e) {
                        // The tests then find the pipe closed, and show the log.
                        answers.close();
                        throw new IllegalStateException(e);
                    }
                }));
        // The tests' JVM has ended, perhaps in the middle of a command.
        Runtime.getRuntime().halt(0);
    }

    private static int run(Command command) throws IOException {
        command.properties().forEach(System::setProperty);
        try (PrintWriter out = new PrintWriter(command.out().toFile(), UTF_8);
                PrintWriter err = new PrintWriter(command.err().toFile(), UTF_8)) {
            Terminal terminal =
                    new Terminal(InputStream.nullInputStream(), out, err, Set.of(), System.getenv(), command.folder());
            return Main.run(terminal, new StopSignal(), command.arguments().toArray(String[]::new));
        } finally {
            command.properties().keySet().forEach(System::clearProperty);
        }
    }
}
