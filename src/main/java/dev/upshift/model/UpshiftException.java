package dev.upshift.model;

import org.jspecify.annotations.Nullable;

/** Ends a command with a {@link Problem}: one clear message and an exit code, not a stack trace. */
public class UpshiftException extends RuntimeException {
    private final transient Problem problem;

    public UpshiftException(Problem problem, @Nullable Throwable cause) {
        super(problem.message(), cause);
        this.problem = problem;
    }

    public UpshiftException(Problem problem) {
        this(problem, null);
    }

    public UpshiftException(Reason reason, String message, String fix) {
        this(new Problem(reason, message, fix));
    }

    public UpshiftException(Reason reason, String message, String fix, Throwable cause) {
        this(new Problem(reason, message, fix), cause);
    }

    /** The flags or arguments are wrong. */
    public static UpshiftException usage(String message, String fix) {
        return new UpshiftException(Reason.BAD_USAGE, message, fix);
    }

    public Problem problem() {
        return problem;
    }
}
