package dev.upshift.lab.tool;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.upshift.cli.Main;
import dev.upshift.cli.support.StopSignal;
import dev.upshift.cli.support.Terminal;
import dev.upshift.store.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The main class of a {@link WarmJvm}. It reads one command from each line of standard input, runs it with the packaged
 * tool's classes, and answers with the exit code.
 */
public final class CommandServer {
    private CommandServer() {}

    /** @param properties the system properties to set first */
    record Command(List<String> arguments, Map<String, String> properties, Path folder, Path out, Path err) {}

    public static void main(String[] args) throws IOException {
        // The tests' JVM may be killed in the middle of a command.
        ProcessHandle.current()
                .parent()
                .orElseThrow()
                .onExit()
                .thenRun(() -> Runtime.getRuntime().halt(0));
        BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        PrintWriter exitCodes = new PrintWriter(System.out, true, UTF_8);
        for (String line = commands.readLine(); line != null; line = commands.readLine()) {
            exitCodes.println(run(Json.MAPPER.readValue(line, Command.class)));
        }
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
