package dev.upshift.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.upshift.store.IoFailures;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An external program of the user's, with its arguments. It is started without a shell.
 *
 * @param environment edits the program's copy of Upshift's environment
 * @param input standard input, for data that must not appear on a command line
 */
@SuppressWarnings("ArrayRecordComponent") // Bytes pass through once, and no two of these are compared.
public record Program(List<String> command, Consumer<Map<String, String>> environment, byte[] input) {
    private static final int MOST_OUTPUT = 256 << 20;
    private static final Duration KILL_WAIT = Duration.ofSeconds(2);

    public static Program of(List<String> command) {
        return new Program(List.copyOf(command), variables -> {}, new byte[0]);
    }

    public Program with(Consumer<Map<String, String>> edit) {
        return new Program(command, environment.andThen(edit), input);
    }

    public Program reading(String text) {
        return new Program(command, environment, text.getBytes(UTF_8));
    }

    /** The exit code and output of a finished program. */
    public record Ended(int exit, byte[] output, String errors) {
        public boolean succeeded() {
            return exit == 0;
        }

        public String text() {
            return new String(output, UTF_8);
        }

        /** Returns the text from the first line that says "error", without the warnings before it. */
        public String complaint() {
            List<String> lines = errors.lines()
                    .map(String::strip)
                    .filter(line -> !line.isEmpty())
                    .toList();
            List<String> fromError = lines.stream()
                    .dropWhile(line -> !line.toLowerCase(Locale.ROOT).startsWith("error"))
                    .toList();
            return String.join(" ", fromError.isEmpty() ? lines : fromError);
        }
    }

    /** The program could not be started. */
    public static final class Missing extends IOException {
        Missing(String program, IOException cause) {
            super(program + (program.contains("/") ? " cannot be run" : " is not on the PATH"), cause);
        }
    }

    /** Waits for the program to exit. Its output is never written to disk. */
    public Ended run(Duration timeout) throws IOException {
        return run(timeout, OutputStream.nullOutputStream());
    }

    /** @param echo gets its standard error as it is written, for what a person must see before the program can end */
    public Ended run(Duration timeout, OutputStream echo) throws IOException {
        return new Capture(command.get(0), MOST_OUTPUT).await(launch(new ProcessBuilder(command)), timeout, echo);
    }

    /** Runs with Upshift's standard input and standard error, so that the program can prompt the user. */
    public Ended runInteractively(Duration timeout) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(command)
                .redirectInput(ProcessBuilder.Redirect.INHERIT)
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        return new Capture(command.get(0), MOST_OUTPUT).await(spawn(builder), timeout, OutputStream.nullOutputStream());
    }

    /** The program writes to files, because a closed pipe would terminate it midway if Upshift were killed. */
    public Started start() throws IOException {
        return start(null);
    }

    /** @param output a file for an output that is too large to hold, which {@link Ended} then lacks */
    public Started start(@Nullable Path output) throws IOException {
        return start(new ProcessBuilder(command), output);
    }

    /** As {@link #start(Path)}, with this working directory. */
    public Started startIn(Path folder, @Nullable Path output) throws IOException {
        return start(new ProcessBuilder(command).directory(folder.toFile()), output);
    }

    private Started start(ProcessBuilder builder, @Nullable Path output) throws IOException {
        ScratchFolder folder = new ScratchFolder();
        try {
            Path own = Files.createFile(folder.resolve("out"));
            builder.redirectOutput((output == null ? own : output).toFile())
                    .redirectError(Files.createFile(folder.resolve("err")).toFile());
            return new Started(launch(builder), folder);
        } catch (IOException e) {
            folder.close();
            throw e;
        }
    }

    /** Standard output and standard error both go to the log, in the order in which they are written. */
    public Started startLogging(Path log) throws IOException {
        return start(new ProcessBuilder(command).redirectErrorStream(true), log);
    }

    /** A program that may still be running. */
    public static final class Started {
        private final Process process;
        private final ScratchFolder folder;
        private @Nullable Ended ended;

        private Started(Process process, ScratchFolder folder) {
            this.process = process;
            this.folder = folder;
        }

        public Optional<Ended> poll() {
            if (ended == null && !process.isAlive()) {
                try (folder) {
                    ended = new Ended(
                            process.exitValue(),
                            Files.readAllBytes(folder.resolve("out")),
                            new String(Files.readAllBytes(folder.resolve("err")), UTF_8));
                } catch (IOException e) {
                    // Reported as a failure, because a success would look like a program that printed nothing.
                    ended = new Ended(
                            Math.max(1, process.exitValue()),
                            new byte[0],
                            "The program's output could not be read: " + IoFailures.describe(e));
                }
            }
            return Optional.ofNullable(ended);
        }

        /** Waits for the program to exit. It is not killed at the limit, because that could leave its work half done. */
        public Optional<Ended> await(Duration limit) {
            process.onExit()
                    .completeOnTimeout(process, limit.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
            return poll();
        }

        /** Kills the program, and the programs that it has started, unless it has ended. */
        public void kill() {
            if (poll().isEmpty()) {
                List<ProcessHandle> children = process.descendants().toList();
                process.destroyForcibly();
                children.forEach(ProcessHandle::destroyForcibly);
                await(KILL_WAIT);
            }
        }
    }

    /** The input is complete before the program starts, because the program would read an empty pipe as no values. */
    private Process launch(ProcessBuilder builder) throws IOException {
        try (ScratchFolder folder = new ScratchFolder()) {
            return spawn(builder.redirectInput(
                    Files.write(folder.resolve("in"), input).toFile()));
        }
    }

    private Process spawn(ProcessBuilder builder) throws Missing {
        environment.accept(builder.environment());
        CallLog.Call call = CallLog.program(command);
        try {
            Process process = builder.start();
            call.endsWith(process);
            return process;
        } catch (IOException e) {
            call.failed(e);
            throw new Missing(command.get(0), e);
        }
    }

    /** A path that can be run, or a name on the PATH. */
    public static boolean exists(String program) {
        Stream<Path> places = program.contains("/")
                ? Stream.of(Path.of(program))
                : Arrays.stream(Objects.requireNonNullElse(System.getenv("PATH"), "")
                                .split(File.pathSeparator))
                        .map(folder -> Path.of(folder, program));
        return places.anyMatch(place -> Files.isRegularFile(place) && Files.isExecutable(place));
    }
}
