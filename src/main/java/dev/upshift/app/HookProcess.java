package dev.upshift.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.upshift.model.Durations;
import dev.upshift.model.settings.Hook;
import dev.upshift.port.Probes;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A hook's process. Its output goes to a private file, so that it never waits for a reader. */
final class HookProcess implements Probes.RunningHook {
    private static final int TAIL_BYTES = 2000;
    private static final int TAIL_LINES = 5;

    private final Hook hook;
    private final Process process;
    private final Path output;
    private final long startedAtNanos = System.nanoTime();
    private Probes.@Nullable HookResult result;

    private HookProcess(Hook hook, Process process, Path output) {
        this.hook = hook;
        this.process = process;
        this.output = output;
    }

    static HookProcess start(Hook hook, Map<String, String> variables) throws IOException {
        Path output = Files.createTempFile("upshift-hook-", ".log");
        ProcessBuilder builder =
                new ProcessBuilder(hook.command()).redirectErrorStream(true).redirectOutput(output.toFile());
        builder.environment().putAll(variables);
        try {
            Process process = builder.start();
            process.getOutputStream().close();
            return new HookProcess(hook, process, output);
        } catch (IOException e) {
            Files.deleteIfExists(output);
            throw e;
        }
    }

    @Override
    public Optional<Probes.HookResult> poll() {
        boolean alive = process.isAlive();
        if (result == null
                && (!alive
                        || System.nanoTime() - startedAtNanos >= hook.timeout().toNanos())) {
            String ending = alive
                    ? "did not finish within " + Durations.format(hook.timeout())
                    : "exited with " + process.exitValue();
            result = new Probes.HookResult(!alive && process.exitValue() == 0, ending + tail());
            end();
        }
        return Optional.ofNullable(result);
    }

    /** Waits until it ends, or its timeout does. */
    void awaitEnd() {
        try {
            process.waitFor(hook.timeout().toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    void end() {
        List<ProcessHandle> children = process.isAlive() ? process.descendants().toList() : List.of();
        process.destroyForcibly();
        children.forEach(ProcessHandle::destroyForcibly);
        output.toFile().delete();
    }

    private String tail() {
        try (InputStream in = Files.newInputStream(output)) {
            in.skipNBytes(Math.max(0, Files.size(output) - TAIL_BYTES));
            List<String> lines =
                    new String(in.readNBytes(TAIL_BYTES), UTF_8).strip().lines().toList();
            return lines.isEmpty()
                    ? "."
                    : ": " + String.join("\n", lines.subList(Math.max(0, lines.size() - TAIL_LINES), lines.size()));
        } catch (IOException e) {
            return ".";
        }
    }
}
