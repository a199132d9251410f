package dev.upshift.run;

import dev.upshift.check.rules.Gates;
import dev.upshift.model.Finding;
import dev.upshift.model.LeftBehind;
import dev.upshift.model.Severity;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.kube.Inventory;
import dev.upshift.plan.StageId;
import dev.upshift.plan.Step;
import dev.upshift.plan.StepId;
import dev.upshift.plan.validate.PlanValidator;
import dev.upshift.policy.MaintenanceCalendar;
import dev.upshift.run.journal.RunEvent;
import dev.upshift.run.lock.LeaseNote;
import dev.upshift.run.lock.OwnValues;
import dev.upshift.run.lock.PlanProgress;
import dev.upshift.run.step.api.StepState;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Applies a plan. Progress is derived from the plan and the cluster, so a run that is killed at any instant can be
 * resumed on any machine with nothing but the plan.
 */
public final class Executor {
    /**
     * Enough for a brief failure. At the start, an endpoint that does not answer is more likely wrong than temporarily
     * down.
     */
    private static final int TRIES_AT_START = 2;

    private final Run run;
    private final RunOptions options;

    private final String restoreCommand;

    /** The newest last. */
    private final List<Session> sessions = new CopyOnWriteArrayList<>();

    private LeaseNote found = LeaseNote.EMPTY;

    /** For a run whose restore command needs no cluster flags, such as a rehearsal. */
    public Executor(Run run, RunOptions options) {
        this(run, options, "upshift apply --abandon");
    }

    /** @param restoreCommand what a user would type to undo this cluster's temporary changes */
    public Executor(Run run, RunOptions options, String restoreCommand) {
        if (!options.abandons()) {
            PlanValidator.requireValid(run.plan());
        }
        this.run = run;
        this.options = options;
        this.restoreCommand = restoreCommand;
    }

    /**
     * Returns the temporary changes that are known to be in place, without reading the cluster. Any thread may call it.
     */
    public Optional<LeftBehind> leftBehind() {
        return sessions.stream()
                .flatMap(session -> session.lock().knownNote().stream())
                .reduce((earlier, later) -> later)
                .flatMap(note -> LeftBehind.of(note.changes(), restoreCommand));
    }

    /** The Lease state that the last {@link #preview} found. */
    public LeaseNote previewedNote() {
        return found;
    }

    /** Only reads, and refuses whatever {@link #apply} would refuse before its first step. */
    public Preview preview(boolean askGates) {
        Session session = newSession(event -> {});
        StepSelector selector = new StepSelector(session);
        for (int tries = 1; ; tries++) {
            try {
                return preview(session, selector, askGates);
            } catch (UpshiftException e) {
                boolean worthWaiting = session.retry().isEarlyDenial(e)
                        || (TransientRetry.mayPass(e)
                                && (tries < TRIES_AT_START || session.retry().isControlPlaneUpdating()));
                if (!worthWaiting) {
                    throw e;
                }
                session.pause();
            }
        }
    }

    /** @param stopRequested once true, nothing new is started */
    public Outcome apply(Consumer<RunEvent> listener, BooleanSupplier stopRequested) {
        return new ApplyRun(newSession(listener), stopRequested, this::leftBehind).run();
    }

    private Session newSession(Consumer<RunEvent> listener) {
        Session session = new Session(run, options, listener);
        sessions.add(session);
        return session;
    }

    private Preview preview(Session session, StepSelector selector, boolean askGates) {

        session.requirePlannedCluster();
        found = session.lock().pretendToAcquire(note -> {
            // After the Lease is read, so that this error too says what is still changed.
            selector.until();
            return session.claim(note);
        });
        PlanProgress superseded =
                found.unfinishedOtherThan(run.saved().digest()).orElse(null);
        String id = run.saved().id();
        if (options.abandons()) {
            List<Step> closes = new Restoration(session).steps(change -> true, ApplyRun.ABANDON_STAGE);
            return new Preview(id, List.of(), List.of(), closes, List.of(), superseded, null);
        }
        List<Step> restores = selector.restoresBefore();
        StalePlanCheck.requireNone(
                run.plan(), OwnValues.undoneIn(session.live().eks(), selector.inherited()), session.live());
        List<StageId> done = selector.stagesDone();
        List<StageId> stages = stagesAhead(selector, done);
        Set<StepId> listed = new HashSet<>();
        List<Step> steps = Stream.concat(
                        restores.stream(), stages.stream().flatMap(stage -> selector.stepsOf(stage).stream()))
                .filter(step -> listed.add(step.id()) && selector.isAhead(step))
                .toList();
        List<Finding> findings = askGates
                ? run.settings()
                        .applyIgnores(
                                new Gates(run.plan())
                                        .ahead(steps, session.live().evidence(List.of(Inventory.Part.values()))),
                                run.today())
                : List.of();
        WindowAdvice advice = new WindowAdvice(session.calendar());
        List<WindowAdvice.Need> needs = advice.needsOf(steps, StepDurations.of(session)).stream()
                .filter(need -> !restores.contains(need.step())
                        && !(session.handlerOf(need.step()).observe() instanceof StepState.Running))
                .toList();
        return new Preview(id, done, stages, steps, findings, superseded, forecast(session, steps, needs))
                .with(askGates ? advice.tooLong(needs, Severity.BLOCKER) : List.of());
    }

    private Preview.@Nullable Windows forecast(Session session, List<Step> steps, List<WindowAdvice.Need> needs) {
        if (session.overridesWindows()) {
            return Preview.Windows.withoutPause(WindowAdvice.overridden().summary());
        }
        Instant now = run.ports().clock().now();
        MaintenanceCalendar calendar = session.calendar();
        return calendar.restricts() ? new WindowAdvice(calendar).forecast(steps, needs, run.settings(), now) : null;
    }

    private List<StageId> stagesAhead(StepSelector selector, List<StageId> done) {
        List<StageId> all = run.plan().stages();
        return IntStream.range(done.size(), all.size())
                .takeWhile(index -> index == 0 || !selector.stopsBy(all.get(index - 1)))
                .limit(options.extent() == RunOptions.Extent.ONE_STAGE ? 1 : all.size())
                .mapToObj(all::get)
                .toList();
    }
}
