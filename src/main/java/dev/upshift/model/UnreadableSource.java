package dev.upshift.model;

import org.jspecify.annotations.Nullable;

/**
 * A source that could not be read. What it would have shown is unknown, never clean.
 *
 * @param permission the IAM action or Kubernetes right that was missing, where that was the cause
 */
public record UnreadableSource(
        Source source, String reason, @Nullable String permission) {}
