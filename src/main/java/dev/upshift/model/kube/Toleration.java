package dev.upshift.model.kube;

import org.jspecify.annotations.Nullable;

/** A missing key, value or effect matches any. */
public record Toleration(@Nullable String key, @Nullable String value, Taint.@Nullable Effect effect) {}
