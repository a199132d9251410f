package dev.upshift.run;

import dev.upshift.model.ExitCode;
import dev.upshift.model.LeftBehind;
import org.jspecify.annotations.Nullable;

/** The result of a run that did not fail. */
public record Outcome(Kind kind, String message, @Nullable LeftBehind leftBehind) {
    public Outcome(Kind kind, String message) {
        this(kind, message, null);
    }

    public enum Kind {
        FINISHED,
        ABANDONED,
        /** A stage is done, and the next one needs a new confirmation. */
        STAGE_DONE,
        HANDOFF,
        /** By {@code --until}, {@code --deadline} or a signal. */
        STOPPED
    }

    public ExitCode exitCode() {
        return kind == Kind.FINISHED || kind == Kind.ABANDONED ? ExitCode.OK : ExitCode.PAUSED;
    }
}
