package dev.upshift.lab.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/** A process that cannot outlive the tests, even when their JVM is killed. */
public final class Child implements AutoCloseable {
    /** The shell becomes the program. A subshell kills it when the pipe from the JVM closes with no line written. */
    private static final String TETHER =
            "exec 3<&0; (read -r line <&3 || kill -9 $$) >/dev/null 2>&1 & exec \"$@\" </dev/null 3<&-";

    private static final int TAIL_CHARS = 6000;

    private final Process process;
    private final Path log;

    private Child(Process process, Path log) {
        this.process = process;
        this.log = log;
    }

    static Child start(Path program, List<String> arguments, Path log) {
        return start(program, arguments, log, builder -> {
            builder.redirectErrorStream(true).redirectOutput(Redirect.appendTo(log.toFile()));
            // These programs live for a minute, and would spend much of it collecting garbage.
            builder.environment().put("GOGC", "400");
            // The labs keep every core busy, so more threads would only spin and wake each other.
            builder.environment().put("GOMAXPROCS", "1");
            // The API server would send its calls to a webhook's Service through a proxy, and so off this machine.
            builder.environment()
                    .keySet()
                    .removeIf(name -> name.toUpperCase(Locale.ROOT).endsWith("_PROXY"));
        });
    }

    /** Standard error goes to the log, unless the setup says otherwise. */
    public static Child start(Path program, List<String> arguments, Path log, Consumer<ProcessBuilder> setup) {
        List<String> command = new ArrayList<>(List.of("/bin/sh", "-c", TETHER, "lab", program.toString()));
        command.addAll(arguments);
        ProcessBuilder builder = new ProcessBuilder(command).redirectError(Redirect.appendTo(log.toFile()));
        setup.accept(builder);
        try {
            return new Child(builder.start(), log);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    /** As when its machine dies: it and all that it has started get SIGKILL. */
    public void killWithDescendants() {
        List<ProcessHandle> descendants = process.descendants().toList();
        close();
        descendants.forEach(ProcessHandle::destroyForcibly);
    }

    /** Sends SIGTERM. */
    public void terminate() {
        process.toHandle().destroy();
    }

    public int awaitExit(Duration limit) {
        Await.until(() -> "the end of the process. " + logTail(), limit, () -> !isAlive());
        return process.exitValue();
    }

    public String logTail() {
        try {
            String text = new String(Files.readAllBytes(log), UTF_8);
            return log.getFileName() + " ends:\n" + text.substring(Math.max(0, text.length() - TAIL_CHARS));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** As {@code kill -9}. */
    @Override
    public void close() {
        try (OutputStream tether = process.getOutputStream()) {
            tether.write('\n');
        } catch (IOException alreadyEnded) {
            // The pipe went with the process.
        }
        process.destroyForcibly().onExit().join();
    }
}
