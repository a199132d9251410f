package dev.upshift.run;

import dev.upshift.run.lock.LeaseNote;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Waits and retries outside the loop of steps, until the run is asked to stop. */
record RunWaits(Session session, BooleanSupplier stopRequested) {
    /** Ends such a wait. */
    static final class Stopped extends RuntimeException {}

    void amend(UnaryOperator<LeaseNote> change) {
        retrying(() -> session.amend(change));
    }

    void retrying(Runnable work) {
        retrying(() -> {
            work.run();
            return true;
        });
    }

    <T> T retrying(Supplier<T> work) {
        Optional<T> result = session.retry().attempt(work);
        while (result.isEmpty()) {
            pause();
            result = session.retry().attempt(work);
        }
        return result.get();
    }

    void pause() {
        session.pause();
        if (stopRequested.getAsBoolean()) {
            throw new Stopped();
        }
    }
}
