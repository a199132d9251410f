package dev.upshift.run;

import dev.upshift.model.Problem;
import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.Words;
import dev.upshift.model.aws.Update;
import dev.upshift.model.settings.Timeout;
import dev.upshift.plan.Goal;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.Step;
import dev.upshift.plan.StepId;
import dev.upshift.port.Clock;
import dev.upshift.port.PortException;
import dev.upshift.run.journal.EventRecorder;
import dev.upshift.run.journal.RunEvent;
import dev.upshift.run.step.api.StepState;
import dev.upshift.run.step.api.WaitTimer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Runs a set of steps until they are done. Each tick renews the lock, observes every step that is ready, and then
 * advances those that may start, in id order. Observing comes first so that, after a crash, work that is already
 * running counts towards the concurrency limits.
 */
final class StepLoop {
    private final Session session;
    private final StepGate stepGate;
    private final BooleanSupplier stopRequested;
    private final StepTracker tracker;
    private final ConcurrencyLimiter limiter;
    private final Clock clock;
    private final Timekeeper timekeeper;
    private final Mode mode;
    private final DriftBrake driftBrake;
    private final Map<Step, Problem> failures = new LinkedHashMap<>();
    private final Set<StepId> seenThisTick = new HashSet<>();
    private final Set<StepId> announced = new HashSet<>();

    private final Map<StepId, WaitTimer> whileBusy = new HashMap<>();
    private @Nullable Step current;
    private boolean keptDeadline;

    enum Mode {
        /** Gates, the deadline and the maintenance windows apply, and the first failure ends the run. */
        FORWARD,
        /** Nothing holds a step back, not even the failure of one that it needs. */
        RESTORE
    }

    StepLoop(Session session, StepGate stepGate, BooleanSupplier stopRequested, List<Step> steps, Mode mode) {
        this.mode = mode;

        this.session = session;
        this.stepGate = stepGate;
        this.stopRequested = stopRequested;
        tracker = new StepTracker(steps);
        timekeeper = new Timekeeper(session, tracker, mode);
        driftBrake = new DriftBrake(session, stepGate, tracker, steps);
        limiter = new ConcurrencyLimiter(session.run().settings(), session.live());
        clock = session.run().ports().clock();
    }

    /** Empty once every step is done; otherwise why the run pauses. */
    Optional<Outcome> run() {
        while (true) {
            // A run that cannot renew the lock may have lost it, so it only observes.
            boolean locked = attempt(() -> {
                session.amend(UnaryOperator.identity());
                return true;
            });
            observeReadySteps();
            if (tracker.isClear()) {
                return Optional.empty();
            }
            Optional<Outcome> stop = stopAsked();
            if (stop.isPresent()) {
                return stop;
            }
            watchHealth();
            if (!locked || !advanceAll()) {
                stopIfUnhealthy();
                Optional<Outcome> pauseReason = pauseReason();
                if (pauseReason.isPresent()) {
                    return pauseReason;
                }
                session.pause();
            }
        }
    }

    /** The steps that a loop in the mode {@code RESTORE} gave up on. */
    Map<Step, Problem> failures() {
        return failures;
    }

    /** Whether it was the deadline that paused the run. */
    boolean keptDeadline() {
        return keptDeadline;
    }

    Timekeeper timekeeper() {
        return timekeeper;
    }

    /** For a message about a run that ends early. */
    String whatStillRuns() {
        List<Step> running = runningByThemselves();
        return running.isEmpty() ? "" : " Still running, without Upshift: " + idsOf(running) + ".";
    }

    private List<Step> runningByThemselves() {
        return running().stream()
                .filter(step -> step.action().aim().isPresent() && !(step.action() instanceof MigrationAction))
                .toList();
    }

    private List<Step> running() {
        return tracker.inState(StepState.Running.class);
    }

    private void watchHealth() {
        if (mode == Mode.FORWARD) {
            attempt(() -> {
                stepGate.health().watch(running());
                driftBrake.applyIfUnhealthy();
                CanaryUndo.onTrial(session).ifPresent(stepGate.health()::stopIfCanaryFails);
                return true;
            });
        }
    }

    /** This comes only when no step has made progress, so that temporary changes which are due to be undone are undone first. */
    private void stopIfUnhealthy() {
        if (mode == Mode.FORWARD) {
            attempt(() -> {
                stepGate.health().stopIfUnhealthy(tracker.ready(), running());
                return true;
            });
        }
    }

    private void observeReadySteps() {
        seenThisTick.clear();
        timekeeper.beginTick();
        Set<StepId> tried = new HashSet<>();
        List<Step> unseen;
        do {
            unseen = tracker.ready().stream()
                    .filter(step -> !tracker.isQueued(step) && tried.add(step.id()))
                    .toList();
            unseen.forEach(step -> attempt(step, () -> observe(step)));
        } while (!unseen.isEmpty());
    }

    /** The step that was last observed or advanced: if the run has failed, the one that it failed at. */
    Optional<Step> currentStep() {
        return Optional.ofNullable(current);
    }

    private boolean observe(Step step) {
        current = step;
        StepState state = session.handlerOf(step).observe();
        seenThisTick.add(step.id());
        tracker.record(step, state);
        EventRecorder recorder = session.recorder();
        if (state instanceof StepState.Failed failed) {
            throw new UpshiftException(failed.problem());
        } else if (state instanceof StepState.Done) {
            recorder.done(step);
        } else if (state instanceof StepState.Waiting waiting) {
            recorder.ofStep(RunEvent.Type.WAITING, step, waiting.why());
        } else if (state instanceof StepState.Running running) {
            Update update = running.update();
            if (step.action()
                    .aim()
                    .filter(Goal.ControlPlaneAt.class::isInstance)
                    .isPresent()) {
                session.retry().expectNewServer();
            }
            tracker.admit(step);
            recorder.started(step, update == null ? clock.now() : update.createdAt());
            recorder.ofStep(
                    RunEvent.Type.PROGRESS,
                    step,
                    running.detail(),
                    new EventRecorder.Details(update == null ? null : update.id(), running.nodes(), List.of()));
        }
        return true;
    }

    /** Returns whether any step made progress. */
    private boolean advanceAll() {
        List<Step> ready = tracker.ready();
        if (mode == Mode.FORWARD
                && ready.stream().anyMatch(step -> tracker.stateOf(step).isEmpty())) {
            // A step that could not be seen may be running, and would count towards the limits.
            return false;
        }
        boolean moved = false;
        for (Step step : ready) {
            moved |= !stopRequested.getAsBoolean() && attempt(step, () -> visit(step));
        }
        return moved;
    }

    private boolean visit(Step step) {
        current = step;
        if (tracker.isQueued(step)) {
            if (!hasItsTurn(step)) {
                return false;
            }
            if (!seenThisTick.contains(step.id()) && observe(step) && !tracker.isQueued(step)) {
                return true;
            }
        }
        StepState state =
                seenThisTick.contains(step.id()) ? tracker.stateOf(step).orElse(null) : null;
        if (state instanceof StepState.NeedsOperator operator) {
            announceManualStep(step, operator);
            return false;
        }
        return state instanceof StepState.Changing next
                && mayChange(step, next)
                && !stopRequested.getAsBoolean()
                && advance(step, next.change());
    }

    private boolean mayChange(Step step, StepState.Changing state) {
        return mode == Mode.RESTORE
                || (timekeeper.letsChange(step, state)
                        && gateAllows(step, state)
                        && timekeeper.letsChange(step, state));
    }

    private boolean gateAllows(Step step, StepState.Changing state) {
        if (state instanceof StepState.ToDo toDo) {
            return passesGate(step)
                    && (!toDo.checksHealth()
                            || stepGate.letsContinue(step, !running().isEmpty()));
        }
        return stepGate.letsResume(step, !running().isEmpty());
    }

    private boolean hasItsTurn(Step step) {
        return timekeeper.hasTimeFor(step)
                && limiter.allows(step, tracker.active())
                && timekeeper.isTimeToPrepare(step, limiter);
    }

    private boolean passesGate(Step step) {
        return stepGate.letsPass(step, !running().isEmpty());
    }

    private void announceManualStep(Step step, StepState.NeedsOperator state) {
        if (!announced.contains(step.id()) && passesGate(step)) {
            announced.add(step.id());
            session.recorder().ofStep(RunEvent.Type.HANDOFF, step, state.shortfall());
        }
    }

    private boolean advance(Step step, Runnable change) {
        tracker.admit(step);
        timekeeper.noteChange(step);
        session.recorder().started(step, clock.now());
        try {
            change.run();
            return true;
        } catch (PortException e) {
            if (e.kind() != PortException.Kind.BUSY || hasWaitedTooLong(step)) {
                throw e;
            }
            session.recorder()
                    .ofStep(
                            RunEvent.Type.WAITING,
                            step,
                            "EKS is still busy with another update. Upshift will retry the request.");
            return false;
        }
    }

    private boolean hasWaitedTooLong(Step step) {
        return whileBusy
                .computeIfAbsent(
                        step.id(),
                        unused -> new WaitTimer(clock, session.run().settings().timeout(Timeout.BUSY)))
                .hasRunOut();
    }

    private Optional<Outcome> stopAsked() {
        if (stopRequested.getAsBoolean()) {
            return Optional.of(new Outcome(Outcome.Kind.STOPPED, "Stopped on request." + whatStillRuns()));
        }
        // During an outage, wait for running version changes: nodes that come back earlier might not suit the final
        // version.
        keptDeadline = timekeeper.isOver()
                && tracker.ready().stream()
                        .noneMatch(step ->
                                timekeeper.restores(step, tracker.stateOf(step).orElse(null)))
                && (!Timekeeper.isInOutage(session) || runningByThemselves().isEmpty());
        return keptDeadline
                ? Optional.of(new Outcome(Outcome.Kind.STOPPED, "The deadline has been reached." + whatStillRuns()))
                : Optional.empty();
    }

    /** Returns an outcome when waiting cannot help, because every ready step is a manual step or would end too late. */
    private Optional<Outcome> pauseReason() {
        List<Step> ready = tracker.ready();
        List<Step> manual = tracker.inState(StepState.NeedsOperator.class).stream()
                .filter(step -> announced.contains(step.id()))
                .toList();
        List<Step> late = ready.stream().filter(timekeeper::holdsBack).toList();
        if (manual.size() + late.size() < ready.size()) {
            return Optional.empty();
        }
        if (!manual.isEmpty()) {
            return Optional.of(new Outcome(
                    Outcome.Kind.HANDOFF,
                    "These manual steps are due: " + idsOf(manual) + ". Complete them, then run apply again."));
        }
        keptDeadline = true;
        return Optional.of(timekeeper.pauseFor(late));
    }

    private boolean attempt(Supplier<Boolean> work) {
        return session.retry().attempt(work).orElse(false);
    }

    private boolean attempt(Step step, Supplier<Boolean> work) {
        try {
            return attempt(work);
        } catch (UpshiftException e) {
            if (mode == Mode.FORWARD || e.problem().reason() == Reason.LOCK_HELD) {
                throw e;
            }
            failures.put(step, e.problem());
            tracker.record(step, StepState.DONE);
            session.recorder().ofStep(RunEvent.Type.WARNING, step, e.problem().message());
            return true;
        }
    }

    private static String idsOf(List<Step> steps) {
        return Words.some(steps.stream().map(Step::id).toList());
    }
}
