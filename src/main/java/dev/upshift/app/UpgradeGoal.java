package dev.upshift.app;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.release.Release;
import dev.upshift.model.settings.CanarySize;
import dev.upshift.model.settings.Strategy;
import dev.upshift.plan.SavedPlan;
import dev.upshift.plan.planner.draft.PlanOptions;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The target version of an upgrade, its strategy, and its optional release, soak and canary. */
public record UpgradeGoal(
        KubeVersion to,
        Strategy strategy,
        @Nullable Release release,
        @Nullable Duration soak,
        @Nullable CanarySize canary) {
    public SavedPlan plan(PlanService planning, PlanOptions options) {
        return planning.upgrade(
                to, strategy, options.pinnedTo(release).soaking(soak).withCanary(canary));
    }
}
