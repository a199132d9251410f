package dev.upshift.run;

import dev.upshift.model.Durations;
import dev.upshift.model.ExitCode;
import dev.upshift.model.Problem;
import dev.upshift.model.UpshiftException;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;
import dev.upshift.policy.OutsideOwners;
import dev.upshift.port.LeasePort;
import dev.upshift.run.journal.Event;
import dev.upshift.run.journal.Narrator;
import dev.upshift.run.lock.ClusterLock;
import dev.upshift.run.lock.Note;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One {@code apply}, from taking the lock to letting it go. */
final class Application {
    static final String ABANDON_STAGE = "abandon";

    private final Session session;
    private final BooleanSupplier stopRequested;
    private final Plan plan;
    private final Route route;
    private final Narrator narrator;
    private final Gatekeeper gatekeeper;
    private @Nullable StepLoop loop;

    /** What the write that frees the lock also notes. */
    private UnaryOperator<Note> lastWord = UnaryOperator.identity();

    Application(Session session, BooleanSupplier stopRequested) {
        this.session = session;
        this.stopRequested = stopRequested;
        plan = session.run().plan();
        route = new Route(session);
        narrator = session.narrator();
        gatekeeper = new Gatekeeper(session.run(), session.world(), narrator);
    }

    Outcome run() {
        route.until();
        narrator.ofRun(
                Event.Type.RUN_STARTED,
                null,
                "Applying plan " + session.run().saved().id() + ": " + plan.title() + ".");
        try {
            Outcome outcome = work();
            release();
            String brackets = session.note().brackets().isEmpty()
                    ? ""
                    : " Temporary changes are still in place: going on undoes them, and so does --abandon.";
            Outcome told = new Outcome(outcome.kind(), outcome.message() + brackets + forOwners(outcome));
            narrator.ofRun(
                    told.exitCode() == ExitCode.OK ? Event.Type.FINISHED : Event.Type.PAUSED, null, told.message());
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
            persistently(() -> {
                plan.origin().requireSame(session.run().ports().eks().cluster());
                return true;
            });
            acquire();
            return session.options().extent() == RunOptions.Extent.ABANDON ? abandon() : runStages();
        } catch (Stopped e) {
            return new Outcome(Outcome.Kind.STOPPED, "Stopped on request.");
        }
    }

    private void acquire() {
        ClusterLock.Sighting sighting = null;
        do {
            if (sighting != null) {
                LeasePort.Content held = sighting.lease().content();
                narrator.ofRun(
                        Event.Type.WAITING,
                        null,
                        "The lock is held by %s. It is taken over if it is not renewed for %s."
                                .formatted(held.holder(), Durations.format(held.duration())));
                pause();
            }
            ClusterLock.Sighting last = sighting;
            sighting = persistently(() -> session.lock()
                            .tryAcquire(
                                    last, note -> Claim.of(note, session.run().saved(), session.options())))
                    .orElse(null);
        } while (sighting != null);
    }

    private Outcome runStages() {
        List<String> done = new ArrayList<>(persistently(() -> {
            Drift.requireNone(plan, session.world());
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
        return new Outcome(
                Outcome.Kind.FINISHED,
                plan.to().equals(plan.origin().version()) && plan.operation() != Plan.Operation.UPGRADE
                        ? "The plan is applied, and the cluster is verified."
                        : "The plan is applied: the cluster is at " + plan.to() + ", and verified.");
    }

    private Optional<Outcome> runStage(String stage, List<String> done) {
        persistently(() -> {
            session.amend(lastWord);
            return true;
        });
        narrator.ofRun(
                Event.Type.STAGE_STARTED,
                stage,
                "Stage %s, %d of %d."
                        .formatted(stage, done.size() + 1, plan.stages().size()));
        Optional<Outcome> paused = runSteps(route.stepsOf(stage));
        if (paused.isPresent()) {
            return paused;
        }
        if (route.stopsWithin(stage)) {
            return Optional.of(reachedUntil());
        }
        done.add(stage);
        // Noted only with the next stage or the release, so that a rerun after a crash never starts a stage unasked.
        List<String> doneNow = List.copyOf(done);
        lastWord = note -> note.withStagesDone(doneNow);
        narrator.ofRun(Event.Type.STAGE_DONE, stage, "Stage " + stage + " is done and verified.");
        return Optional.empty();
    }

    private Outcome abandon() {
        Optional<Outcome> paused = runSteps(route.closing(bracket -> true, ABANDON_STAGE, List.of()));
        if (paused.isPresent()) {
            return paused.get();
        }
        lastWord = Note::withoutPlan;
        return new Outcome(
                Outcome.Kind.ABANDONED,
                "The plan is given up. Its temporary changes are undone; versions stay as they are.");
    }

    private Optional<Outcome> runSteps(List<Step> steps) {
        loop = new StepLoop(session, gatekeeper, stopRequested, steps);
        return loop.run();
    }

    private Outcome reachedUntil() {
        return new Outcome(
                Outcome.Kind.STOPPED, "Step " + session.options().until() + " is done, and --until ends there.");
    }

    /** A lock that cannot be freed only goes stale, so a run that was asked to stop does not wait to free it. */
    private void release() {
        Supplier<Boolean> release = () -> {
            session.lock().release(lastWord);
            return true;
        };
        while (session.outage().attempt(release).isEmpty() && !stopRequested.getAsBoolean()) {
            session.pause();
        }
    }

    private UpshiftException giveUp(UpshiftException failure) {
        Problem problem = failure.problem();
        String message = problem.message() + (loop == null ? "" : loop.whatStillRuns());
        UpshiftException told = new UpshiftException(
                new Problem(problem.reason(), message, problem.fix(), problem.findings()), failure);
        List<Runnable> tidying = List.of(
                () -> session.lock().release(lastWord),
                () -> Optional.ofNullable(loop)
                        .flatMap(StepLoop::stepInHand)
                        .ifPresentOrElse(
                                step -> narrator.ofStep(Event.Type.FAILED, step, message),
                                () -> narrator.ofRun(Event.Type.FAILED, null, message)));
        for (Runnable task : tidying) {
            try {
                task.run();
            } catch (UpshiftException alsoFailed) {
                told.addSuppressed(alsoFailed);
            }
        }
        return told;
    }

    private <T> T persistently(Supplier<T> work) {
        Optional<T> result = session.outage().attempt(work);
        while (result.isEmpty()) {
            pause();
            result = session.outage().attempt(work);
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
