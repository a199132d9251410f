package dev.upshift.plan.planner.draft;

import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;

/** The finding for anything that rules out the offline strategy. */
public final class OfflineFindings {
    private static final String RULE = "cannot-go-offline";
    private static final String OR_ONLINE = " Or plan with --strategy lockstep or skew.";

    private OfflineFindings() {}

    public static Finding blocker(ObjectRef about, String summary, String fix) {
        return Finding.blocker(RULE).about(about).saying(summary, fix + OR_ONLINE);
    }
}
