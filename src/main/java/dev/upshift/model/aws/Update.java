package dev.upshift.model.aws;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Version;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An EKS update. AWS gives no completion time. */
public record Update(
        String id,
        UpdateSubject subject,
        Type type,
        State state,
        Params params,
        Instant createdAt,
        List<Issue> errors) {

    public enum Type {
        VERSION_UPDATE,
        VERSION_ROLLBACK,
        CONFIG_UPDATE,
        ADDON_UPDATE,
        @JsonEnumDefaultValue
        OTHER
    }

    public enum State {
        IN_PROGRESS,
        SUCCESSFUL,
        FAILED,
        CANCELLED,
        /** A status that AWS added after this release. It counts as running, so that no other update is started. */
        @JsonEnumDefaultValue
        UNKNOWN
    }

    /** The parameters that tell which change an update makes; all others are dropped. */
    public record Params(
            @Nullable KubeVersion version,
            @Nullable String releaseVersion,
            @Nullable Long launchTemplateVersion,
            @Nullable Version addonVersion) {
        public static final Params NONE = new Params(null, null, null, null);

        public static Params ofControlPlane(KubeVersion version) {
            return new Params(version, null, null, null);
        }

        public static Params ofAddon(Version version) {
            return new Params(null, null, null, version);
        }
    }

    public boolean isRunning() {
        return state == State.IN_PROGRESS || state == State.UNKNOWN;
    }

    public boolean hasFailed() {
        return state == State.FAILED || state == State.CANCELLED;
    }
}
