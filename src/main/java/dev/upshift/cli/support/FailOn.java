package dev.upshift.cli.support;

/** The mildest finding that makes a command exit 3. */
public enum FailOn {
    BLOCKER,
    WARNING
}
