package dev.upshift.run;

import dev.upshift.model.ExitCode;

/** How a run ended, unless it failed. */
public record Outcome(Kind kind, String message) {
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
