package dev.upshift.store;

/** The {@code kind} of each JSON document. Each has a schema of the same name. */
public enum DocumentKind {
    SNAPSHOT,
    PLAN,
    FINDINGS,
    STATUS,
    EVENT,
    BACKUP,
    SANDBOX,
    RESULT,
    ERROR
}
