package dev.upshift.lab.tool;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.lab.cluster.Await;
import dev.upshift.lab.cluster.Child;
import dev.upshift.store.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The packaged tool in a folder of its own, with no environment but the one given. */
public record Tool(Path folder, Map<String, String> environment) {
    static final Duration LIMIT = Duration.ofMinutes(6);
    private static final AtomicInteger RUNS = new AtomicInteger();

    /** A run that has ended. */
    public record Result(int exit, String out, String err) {
        public Result expect(int expected) {
            assertThat(exit).as("the exit code, after:%n%s%n%s", err, out).isEqualTo(expected);
            return this;
        }

        public JsonNode json() {
            return Json.MAPPER.readTree(out);
        }

        public String all() {
            return out + err;
        }
    }

    /** A run that may still be going. Closing it is {@code kill -9}. */
    public record Run(Child process, Output output) implements AutoCloseable {
        public Result result() {
            try (process) {
                return output.result(process.awaitExit(LIMIT));
            }
        }

        /** Fails if the run ends first. */
        public void await(String what, BooleanSupplier condition) {
            Await.until(what, () -> {
                assertThat(process.isAlive())
                        .as(() -> "Ended before " + what + ": " + result())
                        .isTrue();
                return condition.getAsBoolean();
            });
        }

        @Override
        public void close() {
            process.close();
        }
    }

    public Tool withPath(Path programs) {
        return with("PATH", programs.toString());
    }

    public Tool with(String variable, String value) {
        Map<String, String> more = new HashMap<>(environment);
        more.put(variable, value);
        return new Tool(folder, more);
    }

    /**
     * Runs a command to its end, in a JVM that has run others. The words are split at spaces. What follows them, such as
     * a path, is not.
     */
    public Result run(String words, Object... more) {
        Output output = Output.next(folder);
        try {
            return output.result(WarmJvm.run(this, arguments(words, more), output.out(), output.err()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** As {@link #run}, in a process of its own, as a user runs it. That takes some seconds longer. */
    public Result runAlone(String words, Object... more) {
        return start(words, more).result();
    }

    /** Starts a command in a process of its own, which can be sent a signal. The arguments are as for {@link #run}. */
    public Run start(String words, Object... more) {
        Output output = Output.next(folder);
        List<String> arguments = new ArrayList<>(PackagedJar.javaFlags());
        arguments.addAll(List.of("-Duser.home=" + folder, "-jar", PackagedJar.FILE.toString()));
        arguments.addAll(arguments(words, more));
        Child process = Child.start(PackagedJar.JAVA, arguments, output.err(), builder -> {
            PackagedJar.isolate(builder, folder, environment);
            builder.redirectOutput(output.out().toFile());
        });
        return new Run(process, output);
    }

    private static List<String> arguments(String words, Object... more) {
        return Stream.concat(Stream.of(words.split(" ")), Stream.of(more).map(Object::toString))
                .toList();
    }

    /** The files that keep what a run prints. */
    record Output(Path out, Path err) {
        static Output next(Path folder) {
            folder.toFile().mkdirs();
            String name = "run-" + RUNS.incrementAndGet();
            return new Output(folder.resolve(name + ".out"), folder.resolve(name + ".err"));
        }

        Result result(int exit) {
            try {
                return new Result(exit, Files.readString(out), Files.readString(err));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
