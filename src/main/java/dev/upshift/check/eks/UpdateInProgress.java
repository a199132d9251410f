package dev.upshift.check.eks;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.Subject;
import dev.upshift.check.ControlPlaneMove;
import dev.upshift.check.Evidence;
import dev.upshift.check.Rule;
import dev.upshift.model.Finding;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.RuleId;
import dev.upshift.model.aws.Update;
import dev.upshift.model.snapshot.Snapshot;
import java.time.temporal.ChronoUnit;
import java.util.stream.Stream;

@AutoService(Explained.class)
public final class UpdateInProgress extends Rule {

    public UpdateInProgress() {
        super(Subject.HEALTH.rule(
                RuleId.UPDATE_IN_PROGRESS,
                "EKS runs one update at a time, and a control plane upgrade should start only when no other update is in progress.",
                "Wait for the update to finish."));
    }

    @Override
    public boolean findsCauses() {
        return true;
    }

    @Override
    public Stream<Finding> beforeUpgrade(ControlPlaneMove move, Evidence evidence) {
        return in(evidence.snapshot());
    }

    public static Stream<Finding> in(Snapshot snapshot) {
        return snapshot.eks().updates().stream()
                .filter(Update::isRunning)
                .map(update -> Finding.blocker(RuleId.UPDATE_IN_PROGRESS)
                        .about(ObjectKind.UPDATE.named(update.id()))
                        .mayPass()
                        .saying(
                                "An update of %s has been running since %s."
                                        .formatted(
                                                update.subject(),
                                                update.createdAt().truncatedTo(ChronoUnit.SECONDS)),
                                "Wait for the update to finish. 'upshift status' shows its progress."));
    }
}
