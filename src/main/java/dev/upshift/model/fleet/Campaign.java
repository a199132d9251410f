package dev.upshift.model.fleet;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.Problem;
import dev.upshift.model.Reason;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A fleet with a plan for each cluster.
 *
 * @param plans by the member's name
 */
public record Campaign(KubeVersion to, Fleet fleet, Map<String, Planned> plans) {
    /**
     * A cluster with neither a plan nor a problem needs no change.
     *
     * @param file in the campaign's folder
     * @param problem why no plan could be made
     */
    public record Planned(
            @Nullable String file,
            @Nullable String digest,
            @Nullable KubeVersion from,
            int steps,
            int warnings,
            int unread,
            @Nullable Problem problem) {
        public static Planned needsNoChange(KubeVersion from) {
            return new Planned(null, null, from, 0, 0, 0, null);
        }

        public static Planned failed(Problem problem) {
            return new Planned(null, null, null, 0, 0, 0, problem);
        }
    }

    public Planned of(Fleet.Member member) {
        return Objects.requireNonNullElse(
                plans.get(member.name()),
                Planned.failed(new Problem(
                        Reason.BAD_FILE,
                        "The campaign has no entry for this cluster.",
                        "Run 'upshift fleet plan' again.")));
    }
}
