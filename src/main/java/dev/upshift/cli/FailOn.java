package dev.upshift.cli;

/** The mildest finding that makes a command exit 3. */
enum FailOn {
    BLOCKER,
    WARNING
}
