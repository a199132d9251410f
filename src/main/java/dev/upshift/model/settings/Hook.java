package dev.upshift.model.settings;

import java.time.Duration;
import java.util.List;

/** A command of the user's, started without a shell. It runs at least once, so it must be safe to repeat. */
public record Hook(
        @Key.Unique(among = "hooks")
        @Key.Matches(regex = Key.ID, expected = "at most 63 ASCII letters, digits, dots, hyphens and underscores")
        String name,

        Moment when,
        @Key.Command List<String> command,
        @Key.Default("5m") Duration timeout) {
    public Hook {
        if (timeout.isZero()) {
            throw new Key.Invalid(
                    "timeout", "is zero, so the hook could never pass", "Set a longer timeout, such as 5m.");
        }
    }

    public enum Moment {
        BEFORE_STAGE,
        /** Part of every verification, which fails while the hook does. */
        VERIFY,
        AFTER_STAGE,
        /** After a run has failed and has released the lock. It is not a step, and its own failure is only a warning. */
        ON_FAILURE,
        /** As {@link #ON_FAILURE}, after a run has paused. */
        ON_PAUSE
    }
}
