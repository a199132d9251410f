package dev.upshift.cli.support;

/** The lowest severity that makes a command exit 3. */
public enum FailOn {
    BLOCKER,
    WARNING
}
