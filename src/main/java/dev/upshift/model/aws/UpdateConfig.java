package dev.upshift.model.aws;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import org.jspecify.annotations.Nullable;

/**
 * The update configuration of a managed node group. At most one of the two limits is set; with neither, one node is
 * replaced at a time.
 */
public record UpdateConfig(
        @Nullable Integer maxUnavailable, @Nullable Integer maxUnavailablePercentage, Strategy strategy) {
    public static final UpdateConfig EKS_DEFAULT = new UpdateConfig(1, null, Strategy.DEFAULT);

    public enum Strategy {
        /** Launches new nodes before it drains old ones. */
        DEFAULT,
        /** Drains and terminates first, so it needs no extra instances. */
        MINIMAL,
        @JsonEnumDefaultValue
        UNKNOWN
    }
}
