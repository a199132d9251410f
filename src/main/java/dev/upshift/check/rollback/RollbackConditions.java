package dev.upshift.check.rollback;

import dev.upshift.check.Evidence;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.RuleId;
import dev.upshift.model.Source;
import dev.upshift.model.aws.Cluster;
import dev.upshift.model.aws.ClusterVersion;
import dev.upshift.model.aws.Status;
import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.policy.RollbackWindow;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Checks the conditions that EKS sets for a rollback, even a forced one. See the
 * <a href="https://docs.aws.amazon.com/eks/latest/userguide/rollback-cluster.html">user guide</a>.
 */
public final class RollbackConditions {
    private static final String WHAT_IS_LEFT =
            "Fix the workloads on the current version: 'upshift doctor' and 'upshift check' show the problems. Or create a cluster at the old version, and restore a backup to it.";

    private RollbackConditions() {}

    /** The update history could not be read, which is reported separately, so there is nothing to check. */
    public static List<Finding> unmet(Evidence evidence) {
        Snapshot snapshot = evidence.snapshot();
        Stream<Finding> history = snapshot.wasRead(Source.Type.UPDATES) ? history(snapshot).stream() : Stream.empty();
        return Stream.of(history, support(evidence).stream(), busy(snapshot).stream())
                .flatMap(Function.identity())
                .toList();
    }

    private static Optional<Finding> history(Snapshot snapshot) {
        Cluster cluster = snapshot.cluster();
        Update last = RollbackWindow.lastMove(snapshot).orElse(null);
        KubeVersion version = cluster.version();
        if (last == null) {
            String summary = "%s was created at %s, so it has no upgrade to roll back.";
            return impossible(cluster, "in-place", summary.formatted(cluster.name(), version));
        }
        if (last.type() == Update.Type.VERSION_ROLLBACK) {
            String summary = "%s was already rolled back to %s, and EKS rolls back only one minor version.";
            return impossible(cluster, "one-minor", summary.formatted(cluster.name(), version));
        }
        if (RollbackWindow.openUntil(snapshot).isPresent()) {
            return Optional.empty();
        }
        Instant end = RollbackWindow.deadline(snapshot).orElseThrow();
        String summary = "The %d-day rollback window for the upgrade to %s ended on %s.";
        return impossible(cluster, "window", summary.formatted(RollbackWindow.LENGTH.toDays(), version, end));
    }

    private static Optional<Finding> support(Evidence evidence) {
        Snapshot snapshot = evidence.snapshot();
        KubeVersion to = evidence.version().previous();
        LocalDate end = RollbackWindow.supportOf(to, snapshot, evidence.catalog())
                .map(ClusterVersion::extendedSupportEnds)
                .orElse(null);
        if (end == null || evidence.today().isBefore(end)) {
            return Optional.empty();
        }
        String automatic = RollbackWindow.lastMove(snapshot)
                        .filter(move -> !LocalDate.ofInstant(move.createdAt(), ZoneOffset.UTC)
                                .isBefore(end))
                        .isPresent()
                ? " The upgrade happened after that date, and EKS does not roll back its automatic upgrade at the end of extended support."
                : "";
        return impossible(
                snapshot.cluster(), "support", "Extended support of %s ended on %s.%s".formatted(to, end, automatic));
    }

    private static Optional<Finding> busy(Snapshot snapshot) {
        Cluster cluster = snapshot.cluster();
        boolean updating = snapshot.eks().isUpdating(UpdateSubject.CLUSTER);
        if (cluster.status() == Status.ACTIVE && !updating) {
            return Optional.empty();
        }
        return Optional.of(Finding.blocker(RuleId.UPDATE_IN_PROGRESS)
                .about(cluster.ref())
                .mayPass()
                .saying(
                        "A rollback needs the cluster ACTIVE with no update running, and "
                                + (updating ? "one is running." : "it is " + cluster.status() + "."),
                        "Wait for the update to finish. 'upshift status' shows its progress."));
    }

    private static Optional<Finding> impossible(Cluster cluster, String condition, String summary) {
        return Optional.of(Finding.blocker(RuleId.ROLLBACK_IMPOSSIBLE)
                .about(cluster.ref())
                .keyedBy(condition)
                .saying(summary, WHAT_IS_LEFT));
    }
}
