package dev.upshift.proof.monitor;

/** An invariant that a run was seen to break. */
public record Breach(Kind kind, String detail) {
    public enum Kind {
        HOP_SIZE,
        SKEW,
        ADDON_UNFIT,
        ADDON_DOWN,
        NO_CONSENT,
        BUDGET_OVERRUN,
        NO_BACKUP,
        BRACKET,
        NOT_THE_HOLDER,
        MADE_TWICE,
        FURTHER_HARM
    }
}
