package dev.upshift.model;

/** The process's exit codes. Scripts depend on the numbers. */
public enum ExitCode {
    OK(0),
    FAILED(1),
    BAD_INPUT(2),
    BLOCKED(3),
    UNREAD(4),
    PAUSED(5),
    TRY_LATER(6);

    private final int number;

    ExitCode(int number) {
        this.number = number;
    }

    public int number() {
        return number;
    }
}
