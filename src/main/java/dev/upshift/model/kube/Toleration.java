package dev.upshift.model.kube;

import org.jspecify.annotations.Nullable;

/** A missing key, value or effect matches any. */
public record Toleration(@Nullable String key, @Nullable String value, Taint.@Nullable Effect effect) {
    public static final Toleration EVERY_TAINT = new Toleration(null, null, null);

    /** Tolerates the taints with this key, whatever their value and effect. */
    public static Toleration of(String key) {
        return new Toleration(key, null, null);
    }
}
