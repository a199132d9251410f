package dev.upshift.run.step.api;

import dev.upshift.model.Durations;
import dev.upshift.port.Clock;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Measures how long a condition has lasted. It starts the first time that it is checked. */
public final class WaitTimer {
    private final Clock clock;
    private final Duration limit;
    private @Nullable Instant since;

    public WaitTimer(Clock clock, Duration limit) {
        this.clock = clock;
        this.limit = limit;
    }

    public boolean hasRunOut() {
        Instant now = clock.now();
        if (since == null) {
            since = now;
        }
        return !now.isBefore(since.plus(limit));
    }

    public void reset() {
        since = null;
    }

    @Override
    public String toString() {
        return Durations.format(limit);
    }
}
