package dev.upshift.run.step.karpenter;

import dev.upshift.model.Finding;
import java.util.List;

/**
 * The reason why Karpenter is not replacing any node at the moment.
 *
 * @param findings the rules' findings about the cause, with their fixes
 */
record DriftStall(Persistence persistence, String reason, List<Finding> findings) {
    enum Persistence {
        /** Only a person can remove the cause. */
        PERMANENT,
        /** It passes within minutes, or not at all. */
        DOUBTFUL,
        /** It may take hours, as a Job or a scheduled disruption budget does. */
        PASSING
    }

    DriftStall(Persistence persistence, String reason) {
        this(persistence, reason, List.of());
    }
}
