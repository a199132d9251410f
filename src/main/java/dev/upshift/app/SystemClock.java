package dev.upshift.app;

import dev.upshift.port.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Real time. Once woken, as by a signal, its next sleep is cut short. */
public final class SystemClock implements Clock {
    private final Semaphore wakeUps = new Semaphore(0);

    @Override
    public boolean isVirtual() {
        return false;
    }

    @Override
    public Instant now() {
        return Instant.now();
    }

    @Override
    public void sleep(Duration duration) {
        try {
            wakeUps.tryAcquire(duration.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            // The port's contract: an interrupt only ends the sleep.
        }
    }

    void wake() {
        wakeUps.release();
    }
}
