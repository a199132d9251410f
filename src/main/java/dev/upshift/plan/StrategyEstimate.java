package dev.upshift.plan;

import dev.upshift.model.settings.Strategy;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What one strategy would take. The time is an estimate.
 *
 * @param obstacle why this strategy could not be used as things stand, if so
 */
public record StrategyEstimate(
        Strategy strategy,
        int nodeReplacements,
        int peakExtraInstances,
        Duration time,
        @Nullable String obstacle) {}
