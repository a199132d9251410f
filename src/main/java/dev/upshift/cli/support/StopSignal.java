package dev.upshift.cli.support;

import dev.upshift.model.ExitCode;
import dev.upshift.model.LeftBehind;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets a run stop cleanly on SIGINT or SIGTERM, with its own exit code. Until {@link #watch} is called, these signals
 * end the process immediately.
 */
public final class StopSignal {
    /**
     * A run notices within one call to AWS or the API server. After this time the process is halted, and the run can
     * still be resumed.
     */
    private static final Duration GRACE = Duration.ofSeconds(45);

    private static final int CUT_OFF = -1;

    private final CompletableFuture<Integer> exitCode = new CompletableFuture<>();
    private volatile @Nullable Runnable wake;
    private volatile boolean received;
    private volatile Supplier<Optional<LeftBehind>> leftBehind = Optional::empty;
    private volatile Consumer<LeftBehind> lastWords = left -> {};

    public static StopSignal ofThisProcess() {
        StopSignal signal = new StopSignal();
        Runtime.getRuntime().addShutdownHook(new Thread(signal::windDown, "upshift-stop"));
        return signal;
    }

    /** Acts as if the signal had been received. */
    public void raise() {
        received = true;
        Optional.ofNullable(wake).ifPresent(Runnable::run);
    }

    /** @param onSignal must interrupt whatever the run is waiting for */
    public BooleanSupplier watch(Runnable onSignal) {
        wake = onSignal;
        return () -> received;
    }

    /**
     * @param left supplies the temporary changes that are still in place, for an exit that the run cannot report itself
     * @param onCutOff prints those changes if the process is halted
     */
    public void lastly(Supplier<Optional<LeftBehind>> left, Consumer<LeftBehind> onCutOff) {
        leftBehind = left;
        lastWords = onCutOff;
    }

    public Optional<LeftBehind> leftBehind() {
        return leftBehind.get();
    }

    public void exitWith(int code) {
        exitCode.complete(code);
        System.exit(code);
    }

    private void windDown() {
        if (wake != null && !exitCode.isDone()) {
            raise();
            Runtime.getRuntime().halt(awaitExit(GRACE));
        }
    }

    int awaitExit(Duration grace) {
        int code = exitCode.completeOnTimeout(CUT_OFF, grace.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        if (code != CUT_OFF) {
            return code;
        }
        leftBehind().ifPresent(lastWords);
        return ExitCode.PAUSED.number();
    }
}
