package dev.upshift.model.aws;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import dev.upshift.model.KubeVersion;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An EKS insight with its details.
 *
 * @param version the minor version that the insight is about, usually the next one
 * @param resources Kubernetes URIs or ARNs of what does not pass
 * @param addons the add-ons that a compatibility insight names
 */
public record Insight(
        String id,
        String name,
        Category category,
        @Nullable KubeVersion version,
        State state,
        String reason,
        String recommendation,
        @Nullable Instant refreshedAt,
        List<String> resources,
        List<String> addons,
        List<DeprecatedUse> deprecatedUses) {

    public enum Category {
        UPGRADE_READINESS,
        ROLLBACK_READINESS,
        MISCONFIGURATION,
        @JsonEnumDefaultValue
        OTHER
    }

    public enum State {
        PASSING,
        WARNING,
        ERROR,
        @JsonEnumDefaultValue
        UNKNOWN
    }

    public record DeprecatedUse(
            String usage,
            @Nullable String replacedWith,
            @Nullable KubeVersion removedIn,
            List<Caller> callers) {}

    public record Caller(
            String userAgent,
            int requestsInLast30Days,
            @Nullable Instant lastRequestAt) {}
}
