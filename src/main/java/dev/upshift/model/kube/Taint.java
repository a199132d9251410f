package dev.upshift.model.kube;

public record Taint(String key, String value, Effect effect) {
    public enum Effect {
        NO_SCHEDULE,
        PREFER_NO_SCHEDULE,
        NO_EXECUTE
    }
}
