package dev.upshift.run.step.karpenter;

import dev.upshift.model.Finding;
import java.util.List;

/**
 * Why Karpenter is replacing no node just now.
 *
 * @param findings what the rules say about the cause, with their fixes
 */
record DriftStall(Outlook outlook, String reason, List<Finding> findings) {
    enum Outlook {
        /** Only a person can remove the cause. */
        PERMANENT,
        /** It passes within minutes, or not at all. */
        DOUBTFUL,
        /** It may take hours, as a Job or a scheduled disruption budget does. */
        PASSING
    }

    DriftStall(Outlook outlook, String reason) {
        this(outlook, reason, List.of());
    }
}
