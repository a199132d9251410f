package dev.upshift.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.cli.support.StopSignal;
import dev.upshift.cli.support.Terminal;
import dev.upshift.formats.Schemas;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.SandboxDirectory;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.store.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Runs commands inside the tests' JVM, as if typed in a folder. */
public final class Shell {
    private final Path folder;
    private final Map<String, String> environment = new HashMap<>();
    private Set<Terminal.Channel> ttys = Set.of();
    private byte[] input = new byte[0];

    public record Ran(int exit, String out, String err) {
        public Ran expect(int expected) {
            assertThat(exit).as("the exit code, after:%n%s%n%s", err, out).isEqualTo(expected);
            assertThat(err).doesNotContain("\tat ");
            return this;
        }

        /** The one document on standard output, which must satisfy its schema. */
        public JsonNode json() {
            assertThat(Schemas.violations(out)).isEmpty();
            return Json.MAPPER.readTree(out);
        }

        public List<JsonNode> jsonLines() {
            return out.lines().map(line -> new Ran(exit, line, err).json()).toList();
        }

        /** Standard error without the line breaks that wrapping put in. */
        public String error() {
            return err.replaceAll("\\s+", " ");
        }
    }

    public Shell(Path folder) {
        this.folder = folder;
    }

    public Shell atATerminal() {
        ttys = Set.of(Terminal.Channel.values());
        return this;
    }

    public Shell typing(String text) {
        return piping(text.getBytes(UTF_8));
    }

    public Shell piping(byte[] bytes) {
        input = bytes.clone();
        return this;
    }

    public Shell with(String variable, String value) {
        environment.put(variable, value);
        return this;
    }

    /** The words are split at spaces. What follows them is not. */
    public Ran run(String words, Object... more) {
        return run(new StringWriter(), new StringWriter(), words, more);
    }

    /** Runs with both streams on one screen, in the order of their writing. */
    Ran runOnOneScreen(String words) {
        StringWriter screen = new StringWriter();
        return run(screen, screen, words);
    }

    private Ran run(StringWriter out, StringWriter err, String words, Object... more) {
        Terminal terminal = new Terminal(
                new ByteArrayInputStream(input), new PrintWriter(out), new PrintWriter(err), ttys, environment, folder);
        String[] args = Stream.concat(
                        Arrays.stream(words.split(" ")), Arrays.stream(more).map(Object::toString))
                .toArray(String[]::new);
        return new Ran(
                Main.run(terminal, new StopSignal(), words.isEmpty() ? new String[0] : args),
                out.toString(),
                err.toString());
    }

    public Path write(String name, String content) {
        try {
            Path file = folder.resolve(name);
            Files.createDirectories(file.getParent());
            return Files.writeString(file, content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public String read(String name) {
        try {
            return Files.readString(folder.resolve(name));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Makes the sandbox {@code box}. */
    public Shell withSandbox(ClusterSpec spec) {
        SandboxDirectory.create(folder.resolve("box"), Sandbox.of(spec));
        return this;
    }
}
