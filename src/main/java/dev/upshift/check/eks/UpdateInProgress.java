package dev.upshift.check.eks;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.RuleBook;
import dev.upshift.catalog.Subject;
import dev.upshift.check.ControlPlaneMove;
import dev.upshift.check.Evidence;
import dev.upshift.check.Rule;
import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.aws.Update;
import dev.upshift.model.snapshot.Snapshot;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Stream;

@AutoService(Explained.class)
public final class UpdateInProgress implements Rule {
    private static final String ID = "update-in-progress";

    @Override
    public List<RuleBook.Entry> explanations() {
        return List.of(Subject.HEALTH.rule(
                ID,
                "EKS runs one update at a time, and a control plane upgrade should start only when no other update is in progress.",
                "Wait for the update to finish."));
    }

    @Override
    public boolean findsCauses() {
        return true;
    }

    @Override
    public Stream<Finding> beforeHop(ControlPlaneMove hop, Evidence evidence) {
        return in(evidence.snapshot());
    }

    public static Stream<Finding> in(Snapshot snapshot) {
        return snapshot.eks().updates().stream()
                .filter(Update::isRunning)
                .map(update -> Finding.blocker(ID)
                        .about(ObjectRef.of("Update", update.id()))
                        .mayPass()
                        .saying(
                                "An update of %s has been running since %s."
                                        .formatted(
                                                update.subject(),
                                                update.createdAt().truncatedTo(ChronoUnit.SECONDS)),
                                "Wait for the update to finish. 'upshift status' shows its progress."));
    }
}
