package dev.upshift.plan;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An action with all that a reviewer needs to know about it.
 *
 * @param stage one hop with all that belongs to it, named after the version; it ends with the cluster serving
 * @param needs steps that must be done first
 * @param disrupts what workloads will notice, if anything
 * @param endsWayBack what can no longer be undone once this step starts
 */
public record Step(
        StepId id,
        String stage,
        List<StepId> needs,
        String why,
        @Nullable String disrupts,
        Duration estimate,
        @Nullable String endsWayBack,
        Action action) {}
