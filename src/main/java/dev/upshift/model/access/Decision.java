package dev.upshift.model.access;

/** The result of checking one permission. */
public sealed interface Decision {
    Decision ALLOWED = new Allowed();

    record Allowed() implements Decision {}

    /** @param why as a clause, such as "no policy allows it" */
    record Denied(String why) implements Decision {}

    /** @param why as a clause */
    record Unsure(String why) implements Decision {}
}
