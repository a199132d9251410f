package dev.upshift.plan.planner.draft;

import dev.upshift.model.Finding;
import dev.upshift.model.Problem;
import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.Words;
import java.util.List;

/** The errors with which a planner refuses a request. */
public final class PlanRefusals {
    private PlanRefusals() {}

    public static UpshiftException badTarget(String message, String fix) {
        return new UpshiftException(Reason.BAD_TARGET_VERSION, message, fix);
    }

    public static UpshiftException noSuch(String kind, String name, List<String> known) {
        return UpshiftException.usage(
                "There is no " + kind + " '" + name + "'.",
                known.isEmpty() ? "The cluster has none." : "Name one of: " + Words.list(known) + ".");
    }

    static UpshiftException blocked(String message, String alternative, List<Finding> blockers) {
        return new UpshiftException(
                new Problem(Reason.BLOCKED, message, "Fix each blocker, then plan again." + alternative, blockers));
    }
}
