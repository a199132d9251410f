package dev.upshift.run;

import dev.upshift.model.ExitCode;
import dev.upshift.model.LeftBehind;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The result of a run that did not fail.
 *
 * @param nextWindow when the run can go on, if it waits for a maintenance window or the end of a freeze
 */
public record Outcome(
        Kind kind,
        String message,
        @Nullable LeftBehind leftBehind,
        @Nullable Instant nextWindow) {
    public Outcome(Kind kind, String message) {
        this(kind, message, null, null);
    }

    public Outcome adding(String sentence) {
        return new Outcome(kind, message + " " + sentence, leftBehind, nextWindow);
    }

    public enum Kind {
        FINISHED,
        ABANDONED,
        /** A stage is done, and the next one needs a new confirmation. */
        STAGE_DONE,
        HANDOFF,
        /** By {@code --until}, {@code --deadline}, a maintenance window or a signal. */
        STOPPED
    }

    public ExitCode exitCode() {
        return kind == Kind.FINISHED || kind == Kind.ABANDONED ? ExitCode.OK : ExitCode.PAUSED;
    }
}
