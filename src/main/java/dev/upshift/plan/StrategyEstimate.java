package dev.upshift.plan;

import dev.upshift.model.settings.Strategy;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The estimated node replacements, extra instances and duration of one strategy.
 *
 * @param obstacle why this strategy cannot be used on the cluster as it is, or null if it can
 */
public record StrategyEstimate(
        Strategy strategy,
        int nodeReplacements,
        int peakExtraInstances,
        Duration time,
        @Nullable String obstacle) {}
