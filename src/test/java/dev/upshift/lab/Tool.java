package dev.upshift.lab;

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
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import tools.jackson.databind.JsonNode;

/** The packaged tool in a folder of its own, with no environment but the one given. */
record Tool(Path folder, Map<String, String> environment) {
    private static final Path JAR = Path.of("target", "upshift.jar").toAbsolutePath();
    private static final Path JAVA = Path.of(System.getProperty("java.home"), "bin", "java");
    private static final ClassArchive CLASSES = new ClassArchive(JAR);
    private static final Duration LIMIT = Duration.ofMinutes(6);
    private static final AtomicInteger RUNS = new AtomicInteger();

    /** A run that has ended. */
    record Result(int exit, String out, String err) {
        Result expect(int expected) {
            assertThat(exit).as("the exit code, after:%n%s%n%s", err, out).isEqualTo(expected);
            return this;
        }

        JsonNode json() {
            return Json.MAPPER.readTree(out);
        }

        String all() {
            return out + err;
        }
    }

    /** A run that may still be going. Closing it is {@code kill -9}. */
    record Run(Child process, Path out, Path err) implements AutoCloseable {
        Result result() {
            try (process) {
                return new Result(process.awaitExit(LIMIT), Files.readString(out), Files.readString(err));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        /** Fails if the run ends first. */
        void await(String what, BooleanSupplier condition) {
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

    Tool withPath(Path programs) {
        return with("PATH", programs.toString());
    }

    Tool with(String variable, String value) {
        Map<String, String> more = new HashMap<>(environment);
        more.put(variable, value);
        return new Tool(folder, more);
    }

    Result run(String words, Object... more) {
        return CLASSES.claimFor(words)
                ? CLASSES.makeFrom(flags -> start(flags, words, more).result())
                : start(words, more).result();
    }

    /** The words are split at spaces. What follows them, such as a path, is not. */
    Run start(String words, Object... more) {
        return start(CLASSES.flags(), words, more);
    }

    private Run start(List<String> javaFlags, String words, Object... more) {
        assertThat(JAR).as("the packaged tool; 'mvn verify' builds it").exists();
        List<String> arguments = new ArrayList<>(javaFlags);
        arguments.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xlog:disable"));
        arguments.addAll(List.of("-Duser.home=" + folder, "-jar", JAR.toString()));
        arguments.addAll(List.of(words.split(" ")));
        Arrays.stream(more).map(Object::toString).forEach(arguments::add);
        String name = "run-" + RUNS.incrementAndGet();
        Path out = folder.resolve(name + ".out");
        Path err = folder.resolve(name + ".err");
        folder.toFile().mkdirs();
        Child process = Child.start(JAVA, arguments, err, builder -> {
            builder.directory(folder.toFile()).redirectOutput(out.toFile());
            builder.environment().clear();
            builder.environment().putAll(environment);
            builder.environment().put("HOME", folder.toString());
            builder.environment()
                    .put("KUBECONFIG", folder.resolve("no-kubeconfig").toString());
        });
        return new Run(process, out, err);
    }
}
