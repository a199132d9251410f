package dev.upshift.port;

import java.time.Duration;
import java.time.Instant;

/** The source of time. In a sandbox time is virtual, and sleeping advances it. */
public interface Clock {
    Instant now();

    /** Whether the cluster is simulated in this process, where no call has to wait for a network. */
    boolean isVirtual();

    /** May return early when the thread is interrupted, and then clears the interrupt. */
    void sleep(Duration duration);
}
