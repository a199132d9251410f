package dev.upshift.model.settings;

import java.time.Duration;
import java.util.List;

/** A command of the user's, started without a shell. It runs at least once, so it must be safe to repeat. */
public record Hook(String name, Moment when, List<String> command, Duration timeout) {
    public static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(5);

    public enum Moment {
        BEFORE_STAGE,
        /** Part of every verification, which fails while the hook does. */
        VERIFY,
        AFTER_STAGE
    }
}
