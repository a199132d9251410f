package dev.upshift.lab.cluster;

import java.time.Duration;
import java.time.Instant;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Waits for a condition. The limits only keep a broken test from hanging; nothing is judged by its speed. */
public final class Await {
    public static final Duration LIMIT = Duration.ofMinutes(3);
    private static final Duration STEP = Duration.ofMillis(50);

    private Await() {}

    public static void until(String what, BooleanSupplier condition) {
        until(() -> what, LIMIT, condition);
    }

    static void until(Supplier<String> what, Duration limit, BooleanSupplier condition) {
        Instant deadline = Instant.now().plus(limit);
        while (!condition.getAsBoolean()) {
            if (Instant.now().isAfter(deadline) || !pause()) {
                throw new AssertionError("Gave up waiting for " + what.get());
            }
        }
    }

    /** False once the thread has been interrupted. */
    static boolean pause() {
        try {
            Thread.sleep(STEP.toMillis());
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
