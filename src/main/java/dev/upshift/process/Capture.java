package dev.upshift.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.upshift.model.Durations;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Collects what a program prints. Output that is cut short is an error, since a part could pass for the whole. */
record Capture(String program, int mostBytes) {
    /** A program may leave a child behind that keeps its standard error open, such as a browser for a login. */
    private static final Duration ERRORS_GRACE = Duration.ofSeconds(2);

    Program.Ended await(Process process, Duration timeout, OutputStream echo) throws IOException {
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        CompletableFuture<Void> errorsRead = drain(process.getErrorStream(), errors, echo);
        CompletableFuture<Process> ended = drain(process.getInputStream(), output, OutputStream.nullOutputStream())
                .thenCompose(unused -> process.onExit());
        errorsRead.exceptionally(failure -> {
            ended.completeExceptionally(failure);
            return null;
        });
        try {
            int exit = ended.get(timeout.toMillis(), TimeUnit.MILLISECONDS).exitValue();
            errorsRead
                    .completeOnTimeout(null, ERRORS_GRACE.toMillis(), TimeUnit.MILLISECONDS)
                    .get();
            return new Program.Ended(exit, output.toByteArray(), errors.toString(UTF_8));
        } catch (ExecutionException e) {
            String why = Objects.requireNonNullElse(e.getCause(), e).getMessage();
            throw new IOException("the output of %s could not be read: %s".formatted(program, why), e);
        } catch (TimeoutException | InterruptedException e) {
            throw new IOException(program + " did not finish within " + Durations.format(timeout), e);
        } finally {
            process.toHandle().destroyForcibly();
        }
    }

    /** Runs on its own thread, so that neither pipe fills up while the other is read. */
    private CompletableFuture<Void> drain(InputStream stream, ByteArrayOutputStream kept, OutputStream echo) {
        CompletableFuture<Void> done = new CompletableFuture<>();
        Thread reader = new Thread(
                () -> {
                    try (stream) {
                        copy(stream, kept, echo);
                        done.complete(null);
                    } catch (IOException | OutOfMemoryError e) {
                        done.completeExceptionally(e);
                    }
                },
                "upshift-pipe");
        reader.setDaemon(true);
        reader.start();
        return done;
    }

    private void copy(InputStream stream, ByteArrayOutputStream kept, OutputStream echo) throws IOException {
        byte[] buffer = new byte[8192];
        for (int count = stream.read(buffer); count >= 0; count = stream.read(buffer)) {
            if (kept.size() + count > mostBytes) {
                throw new IOException("it is longer than " + (mostBytes >> 20) + " MiB");
            }
            kept.write(buffer, 0, count);
            echo.write(buffer, 0, count);
            echo.flush();
        }
    }
}
