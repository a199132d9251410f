package dev.upshift.port;

import java.time.Duration;
import java.time.Instant;

/** Time, which in a sandbox is virtual: sleeping is what moves it. */
public interface Clock {
    Instant now();

    /** May return early when the thread is interrupted, and then clears the interrupt. */
    void sleep(Duration duration);
}
