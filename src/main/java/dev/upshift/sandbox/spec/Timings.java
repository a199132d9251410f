package dev.upshift.sandbox.spec;

import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;

/** The durations of simulated operations. An operation that is not listed takes about as long as on EKS. */
public record Timings(Map<Timing, Duration> changed) {
    public static final Timings REALISTIC = new Timings(Map.of());

    /** For a model that runs in real time: waits of about a second, and limits that a busy machine still meets. */
    public static final Timings BRISK =
            new Timings(Arrays.stream(Timing.values()).collect(Collectors.toMap(timing -> timing, Timing::brisk)));

    public Timings {
        changed = Map.copyOf(changed);
        Duration retry = changed.getOrDefault(Timing.RETRY, Timing.RETRY.realistic());
        if (retry.isZero() || changed.values().stream().anyMatch(Duration::isNegative)) {
            throw new IllegalArgumentException("No timing may be negative, and the retry interval must be above zero");
        }
    }

    public Duration of(Timing timing) {
        return changed.getOrDefault(timing, timing.realistic());
    }

    public Timings with(Timing timing, Duration duration) {
        Map<Timing, Duration> all = new HashMap<>(changed);
        all.put(timing, duration);
        return new Timings(all);
    }
}
