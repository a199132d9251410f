package dev.upshift.cli.support;

import dev.upshift.model.ExitCode;
import dev.upshift.model.LeftBehind;
import dev.upshift.process.CallLog;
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
    private volatile Consumer<LeftBehind> printOnHalt = left -> {};

    private volatile Runnable lastWords = () -> {};

    public static StopSignal ofThisProcess() {
        StopSignal signal = new StopSignal();
        Runtime.getRuntime().addShutdownHook(new Thread(signal::stopCleanly, "upshift-stop"));
        return signal;
    }

    /** Acts as if the signal had been received. */
    public void raise() {
        received = true;
        Optional.ofNullable(wake).ifPresent(Runnable::run);
    }

    boolean isReceived() {
        return received;
    }

    /** @param task runs if a signal ends the process before a run has begun, or after the run has failed to stop in time */
    void beforeHalt(Runnable task) {
        lastWords = task;
    }

    /** @param onSignal must interrupt whatever the run is waiting for */
    public synchronized BooleanSupplier watch(Runnable onSignal) {
        wake = onSignal;
        return () -> received;
    }

    /**
     * @param left supplies the temporary changes that are still in place, for an exit that the run cannot report itself
     * @param onCutOff prints those changes if the process is halted
     */
    public void reportAtExit(Supplier<Optional<LeftBehind>> left, Consumer<LeftBehind> onCutOff) {
        leftBehind = left;
        printOnHalt = onCutOff;
    }

    public Optional<LeftBehind> leftBehind() {
        return leftBehind.get();
    }

    public void exitWith(int code) {
        exitCode.complete(code);
        System.exit(code);
    }

    private void stopCleanly() {
        if (!exitCode.isDone() && !endsBeforeARun()) {
            raise();
            int code = awaitExit(GRACE);
            CallLog.stop();
            Runtime.getRuntime().halt(code);
        }
        // The call that the user has stopped waiting for is the one to report.
        CallLog.stop();
    }

    /** Synchronized with {@link #watch}, so that no run begins while the process is ending. */
    synchronized boolean endsBeforeARun() {
        if (wake != null) {
            return false;
        }
        received = true;
        lastWords.run();
        return true;
    }

    int awaitExit(Duration grace) {
        int code = exitCode.completeOnTimeout(CUT_OFF, grace.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        if (code != CUT_OFF) {
            return code;
        }
        leftBehind().ifPresent(printOnHalt);
        lastWords.run();
        return ExitCode.PAUSED.number();
    }
}
