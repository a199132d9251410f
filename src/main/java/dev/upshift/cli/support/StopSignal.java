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

/** Lets a run end in good order on SIGINT or SIGTERM, with its own exit code. Until {@link #watch}, they end the process. */
public final class StopSignal {
    /** A run notices within one call to AWS or the API server. After this long it is cut off, which it survives too. */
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

    /** As if the signal had come. */
    public void raise() {
        received = true;
        Optional.ofNullable(wake).ifPresent(Runnable::run);
    }

    /** @param onSignal is to cut short whatever the run waits for */
    public BooleanSupplier watch(Runnable onSignal) {
        wake = onSignal;
        return () -> received;
    }

    /**
     * @param left what the run has left behind so far, for an end that the run itself cannot report
     * @param onCutOff says so if the run is cut off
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
