package dev.upshift.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.upshift.model.Durations;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Runs one of the user's own programs to its end, without a shell. */
final class LocalProgram {
    private static final int MOST_OUTPUT = 256 << 20;

    private LocalProgram() {}

    /** Its standard output. The exception's message says how it failed. */
    static byte[] run(List<String> command, Duration timeout) throws IOException {
        String program = command.get(0);
        Process process;
        try {
            process = new ProcessBuilder(command).start();
        } catch (IOException e) {
            throw new Missing(program, e);
        }
        process.getOutputStream().close();
        CompletableFuture<byte[]> out = drain(process.getInputStream());
        CompletableFuture<byte[]> err = drain(process.getErrorStream());
        try {
            if (process.onExit().get(timeout.toMillis(), TimeUnit.MILLISECONDS).exitValue() != 0) {
                String complaint = new String(err.join(), UTF_8)
                        .lines()
                        .filter(line -> line.regionMatches(true, 0, "error", 0, "error".length()))
                        .findFirst()
                        .orElse("");
                throw new IOException(program + " exited with " + process.exitValue()
                        + (complaint.isEmpty() ? "" : ": " + complaint));
            }
            return out.join();
        } catch (TimeoutException | ExecutionException | InterruptedException e) {
            throw new IOException(program + " did not end within " + Durations.format(timeout), e);
        } finally {
            process.destroyForcibly();
        }
    }

    static final class Missing extends IOException {
        Missing(String program, IOException cause) {
            super(program + " is not on the PATH", cause);
        }
    }

    /** On a thread of its own, so that neither pipe fills up while the other is read. */
    private static CompletableFuture<byte[]> drain(InputStream stream) {
        return CompletableFuture.supplyAsync(
                () -> {
                    try (stream) {
                        return stream.readNBytes(MOST_OUTPUT);
                    } catch (IOException e) {
                        return new byte[0];
                    }
                },
                task -> new Thread(task, "upshift-pipe").start());
    }
}
