package dev.upshift.port;

import java.time.Duration;
import java.time.Instant;

/** The source of time. In a sandbox time is virtual, and sleeping advances it. */
public interface Clock {
    Instant now();

    /** May return early when the thread is interrupted, and then clears the interrupt. */
    void sleep(Duration duration);
}
