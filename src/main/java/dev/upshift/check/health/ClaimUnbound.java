package dev.upshift.check.health;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.Subject;
import dev.upshift.check.Evidence;
import dev.upshift.check.Rule;
import dev.upshift.model.Finding;
import dev.upshift.model.RuleId;
import dev.upshift.model.Severity;
import dev.upshift.plan.Goal;
import java.util.List;
import java.util.stream.Stream;

@AutoService(Explained.class)
public final class ClaimUnbound extends Rule {

    public ClaimUnbound() {
        super(Subject.HEALTH.rule(
                RuleId.CLAIM_UNBOUND,
                "A PersistentVolumeClaim (PVC) is not bound to a volume. This is a blocker only if it was bound before.",
                "Read the PVC's events, and check its CSI driver."));
    }

    /** A PVC may wait for its first pod forever, so only one that was bound before is a blocker. */
    @Override
    public Stream<Finding> afterwards(List<Goal> goals, Evidence evidence) {
        return evidence.snapshot().kubernetes().claims().stream()
                .filter(claim -> !claim.bound() && evidence.expectsHealthy(claim.ref()))
                .map(claim -> Finding.of(
                                RuleId.CLAIM_UNBOUND,
                                evidence.wasHealthy(claim.ref()) ? Severity.BLOCKER : Severity.WARNING)
                        .about(claim.ref())
                        .mayPass()
                        .saying(
                                claim.ref() + " is not bound to a volume.",
                                "Read the PVC's events, and check its CSI driver."));
    }
}
