package dev.upshift.run;

import dev.upshift.model.ExitCode;
import dev.upshift.model.LeftBehind;
import org.jspecify.annotations.Nullable;

/** How a run ended, unless it failed. */
public record Outcome(Kind kind, String message, @Nullable LeftBehind leftBehind) {
    public Outcome(Kind kind, String message) {
        this(kind, message, null);
    }

    public enum Kind {
        FINISHED,
        ABANDONED,
        /** A stage is done, and the next needs a new consent. */
        STAGE_DONE,
        HANDOFF,
        /** By {@code --until}, {@code --deadline} or a signal. */
        STOPPED
    }

    public ExitCode exitCode() {
        return kind == Kind.FINISHED || kind == Kind.ABANDONED ? ExitCode.OK : ExitCode.PAUSED;
    }
}
