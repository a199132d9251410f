package dev.upshift.model.settings;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.upshift.model.Durations;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How a run watches the applications. A value that is left out has its default, or that of the plan's settings. */
public record HealthSettings(
        @Key.Range(min = 0, max = 1000) @Nullable Integer quietPolls,
        @Key.Range(min = 1, max = 1000) @Nullable Integer failureThreshold,
        @Key.NotEmpty @Nullable Duration soak,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<HealthCheck> checks) {
    public static final Duration LONGEST_SOAK = Duration.ofDays(7);
    public static final String INSTEAD_OF_A_LONG_SOAK = "For a longer wait, stop the run with 'apply --until STEP'.";
    static final HealthSettings DEFAULTS = new HealthSettings(null, null, null, List.of());

    private static final int QUIET_POLLS = 6;
    private static final int FAILURE_THRESHOLD = 3;

    public HealthSettings {
        if (soak != null && soak.compareTo(LONGEST_SOAK) > 0) {
            throw new Key.Invalid("soak", "must be at most " + Durations.format(LONGEST_SOAK), INSTEAD_OF_A_LONG_SOAK);
        }
    }

    /** How long everything must stay healthy before a stage counts as verified. */
    public Duration quietPeriod(Duration poll) {
        return poll.multipliedBy(Objects.requireNonNullElse(quietPolls, QUIET_POLLS));
    }

    /** How many bad samples in a row fail a health check. */
    public int badSamplesToFail() {
        return Objects.requireNonNullElse(failureThreshold, FAILURE_THRESHOLD);
    }

    /** A later check replaces the one of the same name. */
    HealthSettings overlaidWith(HealthSettings later) {
        return new HealthSettings(
                later.quietPolls == null ? quietPolls : later.quietPolls,
                later.failureThreshold == null ? failureThreshold : later.failureThreshold,
                later.soak == null ? soak : later.soak,
                RunSettings.lastOfEach(
                        Stream.concat(checks.stream(), later.checks.stream()).toList(), HealthCheck::name));
    }
}
