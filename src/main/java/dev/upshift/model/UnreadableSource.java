package dev.upshift.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A source that could not be read. Its content counts as unknown, never as free of problems.
 *
 * @param permission the IAM action or Kubernetes RBAC permission that was missing, where that was the cause
 */
public record UnreadableSource(
        Source source, String reason, @Nullable String permission) {
    /** For a cause other than a missing permission. */
    public static UnreadableSource of(Source source, String reason) {
        return new UnreadableSource(source, reason, null);
    }

    /** Returns the recorded reason why a source is missing, or else this one. */
    public static UnreadableSource among(List<UnreadableSource> recorded, Source source, String reason) {
        return recorded.stream()
                .filter(unread -> unread.source().equals(source))
                .findFirst()
                .orElse(new UnreadableSource(source, reason, null));
    }
}
