package dev.upshift.run;

import dev.upshift.model.Durations;
import dev.upshift.model.ExitCode;
import dev.upshift.model.LeftBehind;
import dev.upshift.model.Problem;
import dev.upshift.model.Reason;
import dev.upshift.model.RuleId;
import dev.upshift.model.Severity;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.kube.Node;
import dev.upshift.plan.Plan;
import dev.upshift.plan.StageId;
import dev.upshift.plan.Step;
import dev.upshift.plan.StepId;
import dev.upshift.plan.TemporaryChange;
import dev.upshift.port.LeasePort;
import dev.upshift.run.health.RunPaused;
import dev.upshift.run.journal.EventRecorder;
import dev.upshift.run.journal.RunEvent;
import dev.upshift.run.lock.ClusterLock;
import dev.upshift.run.lock.LeaseNote;
import dev.upshift.run.lock.RecordedChange;
import dev.upshift.run.lock.RestoreTraits;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
    static final StageId ABANDON_STAGE = new StageId("abandon");

    /** For restores that a run makes by itself, outside every stage of its plan. */
    private static final StageId RESTORE_STAGE = new StageId("restore");

    private final Session session;
    private final BooleanSupplier stopRequested;
    private final Plan plan;
    private final StepSelector selector;
    private final EventRecorder recorder;
    private final StepGate stepGate;
    private final Restoration restoration;
    private final RunWaits waits;
    private final CanaryUndo canaryUndo;
    private final Supplier<Optional<LeftBehind>> leftBehind;
    private @Nullable StepLoop loop;

    /**
     * A pending update to the state on the Lease. It is saved when the next stage starts, or in the write that releases
     * the lock.
     */
    private UnaryOperator<LeaseNote> pendingUpdate = UnaryOperator.identity();

    ApplyRun(Session session, BooleanSupplier stopRequested, Supplier<Optional<LeftBehind>> leftBehind) {
        this.leftBehind = leftBehind;
        restoration = new Restoration(session);
        this.session = session;
        this.stopRequested = stopRequested;
        plan = session.run().plan();
        selector = new StepSelector(session);
        recorder = session.recorder();
        stepGate = new StepGate(session);
        waits = new RunWaits(session, stopRequested);
        canaryUndo = new CanaryUndo(session, stepGate.health(), waits, which -> restore(which, RESTORE_STAGE));
    }

    Outcome run() {
        selector.until();
        recorder.ofRun(
                RunEvent.Type.RUN_STARTED,
                null,
                session.options().abandons()
                        ? "Undoing the temporary changes on " + plan.origin().clusterName() + "."
                        : "Applying plan " + session.planId() + ": " + plan.title() + ".");
        if (session.overridesWindows()) {
            recorder.warn(List.of(WindowAdvice.overridden()));
        }
        try {
            Outcome outcome = work();
            release();
            Outcome reported = new Outcome(
                    outcome.kind(),
                    outcome.message() + followUps(outcome),
                    leftBehind.get().orElse(null),
                    outcome.nextWindow());
            recorder.ofEnd(
                    reported.exitCode() == ExitCode.OK ? RunEvent.Type.FINISHED : RunEvent.Type.PAUSED,
                    null,
                    reported.message(),
                    reported.leftBehind());
            return reported;
        } catch (UpshiftException e) {
            throw fail(e);
        }
    }

    private String followUps(Outcome outcome) {
        Set<RuleId> atTheEnd = Set.of(RuleId.TF_UNCONFIGURED, RuleId.OWNED_ELSEWHERE);
        return plan.findings().stream()
                .filter(finding -> finding.rule().equals(RuleId.TF_VALUES_KEPT)
                        || (atTheEnd.contains(finding.rule()) && outcome.kind() == Outcome.Kind.FINISHED))
                .map(finding -> " " + finding.fix())
                .collect(Collectors.joining());
    }

    private Outcome work() {
        try {
            acquire();
            return session.options().abandons() ? abandon() : runStages();
        } catch (RunPaused e) {
            return new Outcome(Outcome.Kind.STOPPED, Objects.requireNonNull(e.getMessage()));
        } catch (RunWaits.Stopped e) {
            return new Outcome(Outcome.Kind.STOPPED, "Stopped on request.");
        }
    }

    private void acquire() {
        waits.retrying(session::requirePlannedCluster);
        ClusterLock.Sighting sighting = null;
        do {
            if (sighting != null) {
                LeasePort.Content held = sighting.lease().content();
                recorder.ofRun(
                        RunEvent.Type.WAITING,
                        null,
                        "The cluster's lock is held by %s. Upshift takes it over if it is not renewed for %s."
                                .formatted(held.holder(), Durations.format(held.duration())));
                waits.pause();
            }
            ClusterLock.Sighting last = sighting;
            sighting = waits.retrying(() -> session.lock().tryAcquire(last, session::claim))
                    .orElse(null);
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
        List<Step> steps = selector.restoresBefore();
        if (steps.isEmpty()) {
            return Optional.empty();
        }
        StepLoop restoring = restoringLoop(steps);
        Optional<Outcome> paused = restoring.run();
        Map<Step, Problem> failures = restoring.failures();
        if (failures.keySet().stream().anyMatch(step -> RestoreTraits.endsAnOutage(step.action()))) {
            throw Restoration.failure(failures);
        }
        if (!failures.isEmpty()) {
            recorder.warn(Restoration.findings(failures, Severity.WARNING));
        }
        return paused;
    }

    private Outcome runOwnStages() {
        List<StageId> done = new ArrayList<>(waits.retrying(() -> {
            StalePlanCheck.requireNone(plan, session.live());
            List<StageId> shown = selector.stagesDone();
            session.amend(note -> note.withStagesDone(shown));
            return shown;
        }));
        if (done.size() == plan.stages().size()) {
            return new Outcome(Outcome.Kind.FINISHED, "The plan has been applied already. Nothing is left to do.");
        }
        boolean first = true;
        for (StageId stage : plan.stages().subList(done.size(), plan.stages().size())) {
            if (!done.isEmpty() && selector.stopsBy(done.get(done.size() - 1))) {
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
                    waits.retrying(session.live()::recovery).describe(plan.to()));
        }
        return new Outcome(
                Outcome.Kind.FINISHED,
                plan.to().equals(plan.origin().version()) && plan.operation() != Plan.Operation.UPGRADE
                        ? "The plan is applied, and the cluster is verified."
                        : "The plan is applied: the cluster is at " + plan.to() + ", and verified.");
    }

    private Optional<Outcome> runStage(StageId stage, List<StageId> done) {
        waits.amend(pendingUpdate);
        recorder.ofRun(
                RunEvent.Type.STAGE_STARTED,
                stage,
                "Stage %s, %d of %d."
                        .formatted(stage, done.size() + 1, plan.stages().size()));
        waits.retrying(() -> stepGate.health().beginStage(stage));
        StepLoop steps = loopOver(selector.stepsOf(stage), StepLoop.Mode.FORWARD);
        Optional<Outcome> paused = canaryUndo.around(steps);
        if (paused.isPresent() && steps.timekeeper().waitsForWindow()) {
            return Optional.of(pauseUntilWindow(paused.get(), steps.timekeeper()));
        }
        if (paused.isPresent()) {
            return steps.keptDeadline() ? paused.map(this::endOutage) : paused;
        }
        if (selector.stopsWithin(stage)) {
            return Optional.of(reachedUntil());
        }
        done.add(stage);
        // Saved only when the next stage starts or the lock is released, so that a rerun after a crash never starts a
        // stage without confirmation.
        List<StageId> doneNow = List.copyOf(done);
        pendingUpdate = note -> note.withStagesDone(doneNow);
        recorder.ofRun(RunEvent.Type.STAGE_DONE, stage, "Stage " + stage + " is done and verified.");
        return Optional.empty();
    }

    /** The next window may be days away, so whatever need not stay changed until then is undone. */
    private Outcome pauseUntilWindow(Outcome paused, Timekeeper timekeeper) {
        Outcome outcome = endOutage(paused);
        List<TemporaryChange> idle = timekeeper.idleChanges();
        waits.amend(note -> note.forget(idle.stream().map(TemporaryChange::open).toList()));
        List<StepId> closing = idle.stream().map(TemporaryChange::close).toList();
        Optional<Outcome> stopped =
                restore(change -> closing.contains(change.closeIn(session.planId())), RESTORE_STAGE);
        timekeeper.requireLongEnoughWindow();
        return stopped.orElse(outcome);
    }

    /** A deadline must not leave anything down, so the outage is cut short. A later run starts it again if it must. */
    private Outcome endOutage(Outcome paused) {
        Predicate<RecordedChange> ofOutage = temporary -> RestoreTraits.belongsToAnOutage(temporary.restore());
        if (session.note().brackets().stream().noneMatch(ofOutage)) {
            return paused;
        }
        waits.amend(note ->
                note.forget(plan.brackets().stream().map(TemporaryChange::open).toList()));
        return restore(ofOutage, RESTORE_STAGE)
                .orElse(paused.adding("The outage was ended early, and what it had changed is restored."));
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
        if (waits.retrying(() -> session.run().ports().kube().nodes()).stream().noneMatch(Node::ready)) {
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
    private Optional<Outcome> restore(Predicate<RecordedChange> which, StageId stage) {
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
        restoration.keptTestNodes().forEach(temporary -> waits.amend(note -> note.close(temporary)));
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
            session.lock().release(pendingUpdate);
            return true;
        };
        while (session.retry().attempt(release).isEmpty() && !stopRequested.getAsBoolean()) {
            session.pause();
        }
    }

    private UpshiftException fail(UpshiftException failure) {
        Problem problem = failure.problem();
        String message = problem.message() + (loop == null ? "" : loop.whatStillRuns());
        LeftBehind left = leftBehind.get().orElse(null);
        UpshiftException reported = new UpshiftException(
                new Problem(problem.reason(), message, problem.fix(), problem.findings(), left, List.of()), failure);
        Step step = loop == null
                ? null
                : canaryUndo.failedStep().or(loop::currentStep).orElse(null);
        List<Runnable> cleanup = List.of(
                session::copyNote,
                () -> session.lock().release(note -> canaryUndo.ended(pendingUpdate.apply(note))),
                () -> recorder.ofEnd(RunEvent.Type.FAILED, step, message, left));
        for (Runnable task : cleanup) {
            try {
                task.run();
            } catch (UpshiftException alsoFailed) {
                reported.addSuppressed(alsoFailed);
            }
        }
        return reported;
    }
}
