package dev.upshift.model.aws;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The latest refresh of a cluster's insights. It has no id. */
public record InsightsRefresh(State state, @Nullable Instant startedAt, String message) {
    public enum State {
        IN_PROGRESS,
        COMPLETED,
        FAILED,
        UNKNOWN
    }
}
