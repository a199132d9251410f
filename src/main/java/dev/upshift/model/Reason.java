package dev.upshift.model;

/** The cause of a command's failure, with its exit code. The name is the {@code reason} of the JSON error document. */
public enum Reason {
    BAD_USAGE(ExitCode.BAD_INPUT),
    BAD_TARGET_VERSION(ExitCode.BAD_INPUT),
    BAD_SETTINGS(ExitCode.BAD_INPUT),
    BAD_FILE(ExitCode.BAD_INPUT),
    BAD_KUBECONFIG(ExitCode.BAD_INPUT),
    NEWER_FORMAT(ExitCode.BAD_INPUT),
    PLAN_EDITED(ExitCode.BAD_INPUT),
    NO_CONSENT(ExitCode.BAD_INPUT),
    NO_REGION(ExitCode.BAD_INPUT),
    NO_CREDENTIALS(ExitCode.BAD_INPUT),
    NO_SUCH_CLUSTER(ExitCode.BAD_INPUT),
    UNSUPPORTED_CLUSTER(ExitCode.BAD_INPUT),

    NO_PROGRAM(ExitCode.BAD_INPUT),
    BAD_CHART(ExitCode.BAD_INPUT),
    WRONG_CLUSTER(ExitCode.BLOCKED),
    UNEXPECTED_DIGEST(ExitCode.BLOCKED),
    UNSAFE_PLAN(ExitCode.BLOCKED),
    STALE_PLAN(ExitCode.BLOCKED),
    UNFINISHED_PLAN(ExitCode.BLOCKED),
    BLOCKED(ExitCode.BLOCKED),

    UNREAD(ExitCode.UNREAD),

    ACCESS_DENIED(ExitCode.FAILED),
    UNREACHABLE(ExitCode.FAILED),
    REQUEST_REFUSED(ExitCode.FAILED),
    STEP_FAILED(ExitCode.FAILED),
    WRITE_FAILED(ExitCode.FAILED),
    OUT_OF_MEMORY(ExitCode.FAILED),
    INTERNAL_ERROR(ExitCode.FAILED),

    LOCK_HELD(ExitCode.TRY_LATER),
    CLUSTER_BUSY(ExitCode.TRY_LATER),
    CREDENTIALS_EXPIRED(ExitCode.TRY_LATER);

    private final ExitCode exitCode;

    Reason(ExitCode exitCode) {
        this.exitCode = exitCode;
    }

    public ExitCode exitCode() {
        return exitCode;
    }
}
