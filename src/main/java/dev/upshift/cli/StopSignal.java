package dev.upshift.cli;

import dev.upshift.model.ExitCode;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Lets a run end in good order on SIGINT or SIGTERM, with its own exit code. Until {@link #watch}, they end the process. */
public final class StopSignal {
    /** A run notices within one call to AWS or the API server. After this long it is cut off, which it survives too. */
    private static final Duration GRACE = Duration.ofSeconds(45);

    private final CompletableFuture<Integer> exitCode = new CompletableFuture<>();
    private volatile @Nullable Runnable wake;
    private volatile boolean received;

    static StopSignal ofThisProcess() {
        StopSignal signal = new StopSignal();
        Runtime.getRuntime().addShutdownHook(new Thread(signal::windDown, "upshift-stop"));
        return signal;
    }

    /** As if the signal had come. */
    public void raise() {
        received = true;
        Optional.ofNullable(wake).ifPresent(Runnable::run);
    }

    /** @param onSignal is to cut short whatever the run waits for */
    BooleanSupplier watch(Runnable onSignal) {
        wake = onSignal;
        return () -> received;
    }

    void exitWith(int code) {
        exitCode.complete(code);
        System.exit(code);
    }

    private void windDown() {
        if (wake != null && !exitCode.isDone()) {
            raise();
            Runtime.getRuntime()
                    .halt(exitCode.completeOnTimeout(ExitCode.PAUSED.number(), GRACE.toSeconds(), TimeUnit.SECONDS)
                            .join());
        }
    }
}
