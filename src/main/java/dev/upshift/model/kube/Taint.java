package dev.upshift.model.kube;

public record Taint(String key, String value, Effect effect) {
    /** Makes the scheduler prefer a canary's nodes. It keeps no pod off a node, so no pod stays Pending because of it. */
    public static final Taint NOT_CANARY = new Taint("upshift.dev/not-canary", "", Effect.PREFER_NO_SCHEDULE);

    public enum Effect {
        NO_SCHEDULE,
        PREFER_NO_SCHEDULE,
        NO_EXECUTE
    }
}
