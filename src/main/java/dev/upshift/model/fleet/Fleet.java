package dev.upshift.model.fleet;

import dev.upshift.model.Target;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Clusters in the order in which a change reaches them. */
public record Fleet(List<Wave> waves) {
    /** @param soak how long after this wave the next may start */
    public record Wave(String name, Duration soak, List<Member> clusters) {}

    /**
     * @param name unique in the fleet, and fit for a file's name
     * @param config its own settings file
     */
    public record Member(
            String name,
            Target target,
            @Nullable String kubeconfig,
            @Nullable String context,
            @Nullable String config) {
        /** Clusters with the same scope share AWS's rate limits. */
        public Optional<Scope> scope() {
            return target instanceof Target.Eks eks
                    ? Optional.of(new Scope(eks.region(), eks.profile(), eks.roleArn()))
                    : Optional.empty();
        }
    }

    /** One Region of the account that some credentials reach. */
    public record Scope(
            String region,
            @Nullable String profile,
            @Nullable String roleArn) {
        /** The role's account, or else the profile that stands for one. */
        public String account() {
            return roleArn != null ? roleArn.split(":", -1)[4] : Objects.requireNonNullElse(profile, "");
        }
    }

    public List<Member> members() {
        return waves.stream().flatMap(wave -> wave.clusters().stream()).toList();
    }

    public Wave waveOf(Member member) {
        return waves.stream()
                .filter(wave -> wave.clusters().contains(member))
                .findFirst()
                .orElseThrow();
    }
}
