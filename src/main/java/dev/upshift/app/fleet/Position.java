package dev.upshift.app.fleet;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.aws.Cluster;
import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.observe.UpdateHistory;
import dev.upshift.plan.Goal;
import dev.upshift.plan.Plan;
import dev.upshift.plan.SavedPlan;
import dev.upshift.port.Ports;
import dev.upshift.run.lock.LeaseNote;
import dev.upshift.run.lock.PlanProgress;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The progress of a cluster through its plan.
 *
 * @param stagesDone never fewer than its control plane's version proves, so that a deleted Lease cannot hide that the
 *     cluster is ahead
 */
record Position(int stagesDone, int stages, Phase phase) {
    enum Phase {
        /** Nothing shows that the next stage has changed anything. */
        BETWEEN_STAGES,
        /** The next stage has begun, but it was abandoned, was somebody else's work, or needs a new outage. It waits for its turn. */
        DEFERRED,
        /** A run of this plan stopped in the middle of the next stage. */
        INTERRUPTED
    }

    /** @param hasChanges whether temporary changes are in place */
    static Position read(SavedPlan saved, LeaseNote note, Ports ports, boolean leaseDeleted, boolean hasChanges) {
        Plan plan = saved.plan();
        int stages = plan.stages().size();
        Optional<PlanProgress> progress = note.progressOf(saved);
        int noted = note.stagesDoneOf(saved).size();
        KubeVersion reached = controlPlaneOf(plan, ports);
        int upgraded = stagesBegunBy(plan, reached);
        int done = Math.max(noted, upgraded - 1);
        boolean isOurs = progress.isPresent() || (leaseDeleted && note.plan() == null);
        boolean hasBegun = upgraded > noted
                || (isOurs && hasChanges)
                || progress.filter(Position::hasBegunItsStage).isPresent();
        if (done == stages || !hasBegun) {
            return new Position(done, stages, Phase.BETWEEN_STAGES);
        }
        // Such a cluster is running, so its outage is new work that has to wait for the waves before it.
        boolean needsNewOutage = plan.goesOffline() && !hasChanges && plan.to().isAfter(reached);
        return new Position(done, stages, isOurs && !needsNewOutage ? Phase.INTERRUPTED : Phase.DEFERRED);
    }

    boolean isFinished() {
        return stagesDone == stages;
    }

    boolean isUntouched() {
        return stagesDone == 0 && phase == Phase.BETWEEN_STAGES;
    }

    /** For a cluster that no longer shows the result of a stage that its Lease records as done. */
    Position setBackTo(int shown) {
        return new Position(shown, stages, phase);
    }

    private static boolean hasBegunItsStage(PlanProgress progress) {
        return !progress.passed().isEmpty()
                || (progress.begun() && progress.stagesDone().isEmpty());
    }

    /** An upgrade that is running counts, since nothing can stop it. */
    private static KubeVersion controlPlaneOf(Plan plan, Ports ports) {
        Cluster cluster = ports.eks().cluster();
        plan.origin().requireSame(cluster);
        Stream<KubeVersion> underWay = new UpdateHistory(ports.eks())
                .of(UpdateSubject.CLUSTER).stream()
                        .filter(Update::isRunning)
                        .flatMap(update -> Stream.ofNullable(update.params().version()));
        return Stream.concat(Stream.of(cluster.version()), underWay)
                .max(Comparator.naturalOrder())
                .orElseThrow();
    }

    /** Counts up to the last stage that takes the control plane to this version or an older one. */
    private static int stagesBegunBy(Plan plan, KubeVersion reached) {
        return IntStream.rangeClosed(1, plan.stages().size())
                .filter(count -> plan.stepsOf(plan.stages().get(count - 1)).stream()
                        .flatMap(step -> step.action().aim().stream())
                        .anyMatch(goal -> goal.bare() instanceof Goal.ControlPlaneAt at
                                && !at.version().isAfter(reached)))
                .max()
                .orElse(0);
    }
}
