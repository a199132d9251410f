package dev.upshift.run;

import dev.upshift.model.Durations;
import dev.upshift.model.ExitCode;
import dev.upshift.model.LeftBehind;
import dev.upshift.model.Problem;
import dev.upshift.model.Reason;
import dev.upshift.model.Severity;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.kube.Node;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;
import dev.upshift.plan.TemporaryChange;
import dev.upshift.policy.OutsideOwners;
import dev.upshift.port.LeasePort;
import dev.upshift.run.journal.Event;
import dev.upshift.run.journal.EventRecorder;
import dev.upshift.run.lock.ClusterLock;
import dev.upshift.run.lock.LeaseNote;
import dev.upshift.run.lock.RecordedChange;
import dev.upshift.run.lock.TemporaryChanges;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Runs one {@code apply}, from acquiring the cluster's lock to releasing it. Stages run in order, and only while the
 * lock is held. When the run ends, even with a failure, it reports the temporary changes that are still in place.
 */
final class ApplyRun {
    static final String ABANDON_STAGE = "abandon";

    /** For restores that a run makes by itself, outside every stage of its plan. */
    private static final String RESTORE_STAGE = "restore";

    private final Session session;
    private final BooleanSupplier stopRequested;
    private final Plan plan;
    private final StepSelector route;
    private final EventRecorder recorder;
    private final StepGate stepGate;
    private final Restoration restoration;
    private final Supplier<Optional<LeftBehind>> leftBehind;
    private @Nullable StepLoop loop;

    /**
     * A pending update to the state on the Lease. It is saved when the next stage starts, or in the write that releases
     * the lock.
     */
    private UnaryOperator<LeaseNote> lastWord = UnaryOperator.identity();

    ApplyRun(Session session, BooleanSupplier stopRequested, Supplier<Optional<LeftBehind>> leftBehind) {
        this.leftBehind = leftBehind;
        restoration = new Restoration(session);
        this.session = session;
        this.stopRequested = stopRequested;
        plan = session.run().plan();
        route = new StepSelector(session);
        recorder = session.recorder();
        stepGate = new StepGate(session.run(), session.live(), recorder);
    }

    Outcome run() {
        route.until();
        recorder.ofRun(
                Event.Type.RUN_STARTED,
                null,
                session.options().abandons()
                        ? "Undoing the temporary changes on " + plan.origin().clusterName() + "."
                        : "Applying plan " + session.run().saved().id() + ": " + plan.title() + ".");
        try {
            Outcome outcome = work();
            release();
            Outcome told = new Outcome(
                    outcome.kind(),
                    outcome.message() + forOwners(outcome),
                    leftBehind.get().orElse(null));
            recorder.ofEnd(
                    told.exitCode() == ExitCode.OK ? Event.Type.FINISHED : Event.Type.PAUSED,
                    null,
                    told.message(),
                    told.leftBehind());
            return told;
        } catch (UpshiftException e) {
            throw giveUp(e);
        }
    }

    private String forOwners(Outcome outcome) {
        Set<String> atTheEnd = Set.of(Plan.VALUES_TO_SET, OutsideOwners.RULE);
        return plan.findings().stream()
                .filter(finding -> finding.rule().equals(Plan.VALUES_KEPT)
                        || (atTheEnd.contains(finding.rule()) && outcome.kind() == Outcome.Kind.FINISHED))
                .map(finding -> " " + finding.fix())
                .collect(Collectors.joining());
    }

    private Outcome work() {
        try {
            persistently(session::look);
            acquire();
            return session.options().abandons() ? abandon() : runStages();
        } catch (Stopped e) {
            return new Outcome(Outcome.Kind.STOPPED, "Stopped on request.");
        }
    }

    private void acquire() {
        ClusterLock.Sighting sighting = null;
        do {
            if (sighting != null) {
                LeasePort.Content held = sighting.lease().content();
                recorder.ofRun(
                        Event.Type.WAITING,
                        null,
                        "The cluster's lock is held by %s. Upshift takes it over if it is not renewed for %s."
                                .formatted(held.holder(), Durations.format(held.duration())));
                pause();
            }
            ClusterLock.Sighting last = sighting;
            sighting = persistently(() -> session.tryAcquire(last)).orElse(null);
        } while (sighting != null);
    }

    private Outcome runStages() {
        return restoreInherited().orElseGet(() -> {
            Outcome outcome = runOwnStages();
            // A plan with no step left has no stage in which to undo what it has taken over.
            return outcome.kind() == Outcome.Kind.FINISHED
                    ? restore(temporary -> true, RESTORE_STAGE).orElse(outcome)
                    : outcome;
        });
    }

    /**
     * Undoes the temporary changes of other plans. A failure stops this plan only if something is still down. Any other
     * change that cannot be undone yet is tried again after the stage.
     */
    private Optional<Outcome> restoreInherited() {
        List<Step> steps = route.restoresBefore();
        if (steps.isEmpty()) {
            return Optional.empty();
        }
        StepLoop restoring = restoringLoop(steps);
        Optional<Outcome> paused = restoring.run();
        Map<Step, Problem> failures = restoring.failures();
        if (failures.keySet().stream().anyMatch(step -> TemporaryChanges.endsAnOutage(step.action()))) {
            throw Restoration.failure(failures);
        }
        if (!failures.isEmpty()) {
            recorder.warn(Restoration.findings(failures, Severity.WARNING));
        }
        return paused;
    }

    private Outcome runOwnStages() {
        List<String> done = new ArrayList<>(persistently(() -> {
            StalePlanCheck.requireNone(plan, session.live());
            List<String> shown = route.stagesDone();
            session.amend(note -> note.withStagesDone(shown));
            return shown;
        }));
        if (done.size() == plan.stages().size()) {
            return new Outcome(Outcome.Kind.FINISHED, "The plan has been applied already. Nothing is left to do.");
        }
        boolean first = true;
        for (String stage : plan.stages().subList(done.size(), plan.stages().size())) {
            if (!done.isEmpty() && route.stopsBy(done.get(done.size() - 1))) {
                return reachedUntil();
            }
            if (!first && session.options().extent() == RunOptions.Extent.ONE_STAGE) {
                return new Outcome(Outcome.Kind.STAGE_DONE, "Stage " + stage + " is next.");
            }
            first = false;
            Optional<Outcome> paused = runStage(stage, done);
            if (paused.isPresent()) {
                return paused.get();
            }
        }
        if (plan.operation() == Plan.Operation.ROLLBACK) {
            return new Outcome(
                    Outcome.Kind.FINISHED,
                    persistently(session.live()::recovery).describe(plan.to()));
        }
        return new Outcome(
                Outcome.Kind.FINISHED,
                plan.to().equals(plan.origin().version()) && plan.operation() != Plan.Operation.UPGRADE
                        ? "The plan is applied, and the cluster is verified."
                        : "The plan is applied: the cluster is at " + plan.to() + ", and verified.");
    }

    private Optional<Outcome> runStage(String stage, List<String> done) {
        amend(lastWord);
        recorder.ofRun(
                Event.Type.STAGE_STARTED,
                stage,
                "Stage %s, %d of %d."
                        .formatted(stage, done.size() + 1, plan.stages().size()));
        StepLoop steps = loopOver(route.stepsOf(stage), StepLoop.Mode.FORWARD);
        Optional<Outcome> paused = steps.run();
        if (paused.isPresent()) {
            return steps.keptDeadline() ? paused.map(this::endOutage) : paused;
        }
        if (route.stopsWithin(stage)) {
            return Optional.of(reachedUntil());
        }
        done.add(stage);
        // Saved only when the next stage starts or the lock is released, so that a rerun after a crash never starts a
        // stage without confirmation.
        List<String> doneNow = List.copyOf(done);
        lastWord = note -> note.withStagesDone(doneNow);
        recorder.ofRun(Event.Type.STAGE_DONE, stage, "Stage " + stage + " is done and verified.");
        return Optional.empty();
    }

    /** A deadline must not leave anything down, so the outage is cut short. A later run starts it again if it must. */
    private Outcome endOutage(Outcome paused) {
        Predicate<RecordedChange> ofOutage = temporary -> TemporaryChanges.belongsToAnOutage(temporary.restore());
        if (session.note().brackets().stream().noneMatch(ofOutage)) {
            return paused;
        }
        amend(note ->
                note.forget(plan.brackets().stream().map(TemporaryChange::open).toList()));
        return restore(ofOutage, RESTORE_STAGE)
                .orElse(new Outcome(
                        paused.kind(),
                        paused.message() + " The outage was ended early, and what it had changed is restored."));
    }

    private Outcome abandon() {
        boolean hadChanges = !session.note().brackets().isEmpty();
        return restore(temporary -> true, ABANDON_STAGE).orElseGet(() -> {
            if (!hadChanges && plan.steps().isEmpty()) {
                requireNodes();
            }
            return new Outcome(
                    Outcome.Kind.ABANDONED,
                    (hadChanges ? "The temporary changes are undone" : "No temporary change was found")
                            + ", and no plan is unfinished any more. Versions stay as they are.");
        });
    }

    /**
     * Without a record or a plan to compare with, Upshift cannot report success for a cluster that has no Ready node.
     */
    private void requireNodes() {
        if (persistently(() -> session.run().ports().kube().nodes()).stream().noneMatch(Node::ready)) {
            throw new UpshiftException(
                    Reason.STEP_FAILED,
                    "The cluster has no Ready node, and it has no record of a temporary change, so nothing was restored.",
                    "If a plan scaled the nodes to zero and the Lease was deleted afterwards, run "
                            + "'upshift apply PLAN --abandon' with that plan's file. Otherwise, run 'upshift "
                            + "doctor' to look for the cause.");
        }
    }

    /**
     * Undoes the selected temporary changes. Returns empty when all are undone, and otherwise the reason for the pause.
     */
    private Optional<Outcome> restore(Predicate<RecordedChange> which, String stage) {
        List<Step> steps = restoration.steps(which, stage);
        if (steps.isEmpty()) {
            return Optional.empty();
        }
        StepLoop restoring = restoringLoop(steps);
        Optional<Outcome> paused = restoring.run();
        if (!restoring.failures().isEmpty()) {
            loop = null;
            throw Restoration.failure(restoring.failures());
        }
        return paused;
    }

    private StepLoop restoringLoop(List<Step> steps) {
        restoration.keptTestNodes().forEach(temporary -> amend(note -> note.close(temporary)));
        return loopOver(steps, StepLoop.Mode.RESTORE);
    }

    private StepLoop loopOver(List<Step> steps, StepLoop.Mode mode) {
        loop = new StepLoop(session, stepGate, stopRequested, steps, mode);
        return loop;
    }

    private Outcome reachedUntil() {
        return new Outcome(
                Outcome.Kind.STOPPED,
                "Step " + session.options().until() + " is done. The run stops here because of --until.");
    }

    /**
     * A lock that cannot be released expires by itself, so a run that was asked to stop does not wait to release it.
     */
    private void release() {
        Supplier<Boolean> release = () -> {
            session.copyNote();
            session.release(lastWord);
            return true;
        };
        while (session.retry().attempt(release).isEmpty() && !stopRequested.getAsBoolean()) {
            session.pause();
        }
    }

    private UpshiftException giveUp(UpshiftException failure) {
        Problem problem = failure.problem();
        String message = problem.message() + (loop == null ? "" : loop.whatStillRuns());
        LeftBehind left = leftBehind.get().orElse(null);
        UpshiftException told = new UpshiftException(
                new Problem(problem.reason(), message, problem.fix(), problem.findings(), left), failure);
        Step step = Optional.ofNullable(loop).flatMap(StepLoop::stepInHand).orElse(null);
        List<Runnable> tidying = List.of(
                session::copyNote,
                () -> session.release(lastWord),
                () -> recorder.ofEnd(Event.Type.FAILED, step, message, left));
        for (Runnable task : tidying) {
            try {
                task.run();
            } catch (UpshiftException alsoFailed) {
                told.addSuppressed(alsoFailed);
            }
        }
        return told;
    }

    private void amend(UnaryOperator<LeaseNote> change) {
        persistently(() -> {
            session.amend(change);
            return true;
        });
    }

    private <T> T persistently(Supplier<T> work) {
        Optional<T> result = session.retry().attempt(work);
        while (result.isEmpty()) {
            pause();
            result = session.retry().attempt(work);
        }
        return result.get();
    }

    private void pause() {
        session.pause();
        if (stopRequested.getAsBoolean()) {
            throw new Stopped();
        }
    }

    /** Ends a wait outside the loop of steps. */
    private static final class Stopped extends RuntimeException {}
}
