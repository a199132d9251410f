package dev.upshift.run.step.api;

import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import java.util.List;

/** Builds the error for a cluster that has changed since the plan was made. */
public final class StalePlan {
    private StalePlan() {}

    /** @param changes a sentence each */
    public static UpshiftException because(List<String> changes) {
        return new UpshiftException(
                Reason.STALE_PLAN,
                "The cluster has changed in ways that the plan does not expect, so the plan may no longer"
                        + " be safe:\n  "
                        + String.join("\n  ", changes),
                "Make a new plan. If this one is unfinished, apply the new one with --supersede.");
    }

    /** @param subject such as "Node group general" */
    public static UpshiftException missing(String subject) {
        return because(List.of(subject + " no longer exists."));
    }
}
