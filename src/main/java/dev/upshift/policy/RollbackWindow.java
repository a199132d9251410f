package dev.upshift.policy;

import dev.upshift.catalog.Catalog;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.aws.ClusterVersion;
import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.snapshot.Snapshot;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The rollback window: the days after a control plane upgrade in which EKS can roll it back. */
public final class RollbackWindow {
    public static final Duration LENGTH = Duration.ofDays(7);

    private RollbackWindow() {}

    /** The last change of the control plane's version, in either direction. */
    public static Optional<Update> lastMove(Snapshot snapshot) {
        return lastMove(snapshot.eks().updates());
    }

    private static Optional<Update> lastMove(List<Update> updates) {
        return updates.stream()
                .filter(update ->
                        update.subject().equals(UpdateSubject.CLUSTER) && update.state() == Update.State.SUCCESSFUL)
                .filter(update ->
                        update.type() == Update.Type.VERSION_UPDATE || update.type() == Update.Type.VERSION_ROLLBACK)
                .max(Comparator.comparing(Update::createdAt));
    }

    /** EKS counts from the end of the upgrade but reports only its start, so this is slightly early. */
    public static Optional<Instant> deadline(Snapshot snapshot) {
        return deadline(snapshot.eks().updates());
    }

    public static Optional<Instant> deadline(List<Update> updates) {
        return lastMove(updates)
                .filter(update -> update.type() == Update.Type.VERSION_UPDATE)
                .map(update -> update.createdAt().plus(LENGTH).truncatedTo(ChronoUnit.SECONDS));
    }

    /** The deadline, while it has not passed. */
    public static Optional<Instant> openUntil(Snapshot snapshot) {
        return deadline(snapshot).filter(snapshot.takenAt()::isBefore);
    }

    /** When a version's support ends, according to EKS or else the catalog. */
    public static Optional<ClusterVersion> supportOf(KubeVersion version, Snapshot snapshot, Catalog catalog) {
        return Stream.concat(
                        snapshot.offerings().clusterVersions().stream(), catalog.calendar().clusterVersions().stream())
                .filter(known -> known.version().equals(version))
                .findFirst();
    }

    public static boolean isPastStandardSupport(
            KubeVersion version, Snapshot snapshot, Catalog catalog, LocalDate today) {
        return supportOf(version, snapshot, catalog)
                .map(ClusterVersion::standardSupportEnds)
                .filter(end -> !today.isBefore(end))
                .isPresent();
    }
}
