package dev.upshift.run;

import dev.upshift.check.rules.Rules;
import dev.upshift.model.Durations;
import dev.upshift.model.Finding;
import dev.upshift.model.Findings;
import dev.upshift.model.Severity;
import dev.upshift.model.Words;
import dev.upshift.model.controller.NodePool;
import dev.upshift.plan.ChangedSetting;
import dev.upshift.plan.ControllerChange;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;
import dev.upshift.plan.StepId;
import dev.upshift.plan.TemporaryChange;
import dev.upshift.policy.MaintenanceCalendar;
import dev.upshift.run.WindowAdvice.Need;
import dev.upshift.run.lock.RecordedChange;
import dev.upshift.run.lock.RestoreTraits;
import dev.upshift.run.step.api.StepState;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Enforces {@code --deadline}, the maintenance windows and the freezes for one loop of steps. An outage starts only if
 * all of it fits, and a step that restores something is never held back.
 */
final class Timekeeper {
    /** A step makes these changes whenever they are missing, so undoing them between two windows loses nothing. */
    private static final Set<ChangedSetting.Kind> MADE_AGAIN = Set.of(
            ChangedSetting.Kind.UPDATE_CONFIG, ChangedSetting.Kind.RESERVATION, ChangedSetting.Kind.ROLLOUT_STRATEGY);

    private final Session session;
    private final Plan plan;
    private final StepTracker tracker;
    private final @Nullable Instant deadline;
    private final MaintenanceCalendar calendar;
    private final WindowAdvice advice;
    private final StepDurations durations;
    private final List<RecordedChange> changesAtStart;
    private final Set<StepId> tooLate = new HashSet<>();
    private final Map<StepId, Optional<Duration>> timeInWindow = new HashMap<>();
    private final Map<StepId, Optional<Step>> preparedWork = new HashMap<>();

    /** The steps that a window or a freeze has held back in this tick. */
    private final Map<Step, Need> heldBack = new LinkedHashMap<>();

    /** The steps for which a temporary change has been made. */
    private final Set<Step> prepared = new HashSet<>();

    private @Nullable List<Need> tooLong;

    Timekeeper(Session session, StepTracker tracker, StepLoop.Mode mode) {
        this.session = session;
        this.tracker = tracker;
        plan = session.run().plan();
        deadline = mode == StepLoop.Mode.FORWARD ? session.options().deadline() : null;
        calendar = mode == StepLoop.Mode.FORWARD ? session.calendar() : MaintenanceCalendar.ALWAYS_OPEN;
        advice = new WindowAdvice(calendar);
        durations = StepDurations.of(session);
        changesAtStart = session.note().brackets();
    }

    boolean isOver() {
        return deadline != null && !now().isBefore(deadline);
    }

    /** Whether the step undoes a temporary change, or tidies up after its own work. */
    boolean restores(Step step, @Nullable StepState state) {
        return session.closedBy(step.id()).isPresent()
                || (state instanceof StepState.Due && plan.openedBy(step).isEmpty());
    }

    static boolean isInOutage(Session session) {
        return session.note().brackets().stream().anyMatch(change -> RestoreTraits.belongsToAnOutage(change.restore()));
    }

    void beginTick() {
        heldBack.clear();
    }

    /** Whether a step that waits for its turn would end in time. */
    boolean hasTimeFor(Step step) {
        return !missesDeadline(step) && fitsWindow(step);
    }

    /** Asked before a step's gate and again after it, because the gate takes time. */
    boolean letsChange(Step step, StepState.Changing state) {
        // An outage that an earlier run only began has to fit into this run's time too.
        boolean isResumed = !tracker.isAdmitted(step) && state instanceof StepState.Due;
        if ((isOver() && !restores(step, state))
                || (isResumed && durations.startsOutage(step) && missesDeadline(step))) {
            return false;
        }
        return !calendar.restricts() || windowLetsChange(step, state, isResumed);
    }

    private boolean windowLetsChange(Step step, StepState.Changing state, boolean isResumed) {
        if (state instanceof StepState.ToDo toDo) {
            if (!tracker.hasRun(step)) {
                return fitsWindow(step);
            }
            // A step that runs late is seen to its end, unless it has parts, as a drain has.
            return !toDo.checksHealth() || calendar.allows(now(), Duration.ZERO) || holdBack(step);
        }
        boolean starts =
                releasesDrift(step) || (isResumed && plan.openedBy(step).isPresent());
        return !starts || fitsWindow(step);
    }

    /**
     * Whether the step that this one prepares would have its turn. A temporary change is not made for a step that has
     * to queue, because the window may close in the meantime.
     */
    boolean isTimeToPrepare(Step step, ConcurrencyLimiter limiter) {
        List<Step> underWay = Stream.concat(
                        tracker.active().stream(), prepared.stream().filter(tracker::isOpen))
                .distinct()
                .toList();
        return workPreparedBy(step)
                .filter(work -> !prepared.contains(work))
                .map(work -> limiter.allows(work, underWay))
                .orElse(true);
    }

    void noteChange(Step step) {
        workPreparedBy(step).ifPresent(prepared::add);
    }

    /** Whether this run will not take the step any further. */
    boolean holdsBack(Step step) {
        return heldBack.containsKey(step) || (!tracker.isAdmitted(step) && tooLate.contains(step.id()));
    }

    boolean waitsForWindow() {
        return !heldBack.isEmpty();
    }

    /** The pause for steps that it {@link #holdsBack}. */
    Outcome pauseFor(List<Step> late) {
        String ids = Words.some(late.stream().map(Step::id).toList());
        if (waitsForWindow()) {
            List<Need> needs = List.copyOf(heldBack.values());
            return new Outcome(
                    Outcome.Kind.STOPPED,
                    "These steps wait for a maintenance window: " + ids + ". " + advice.whyNot(needs, now()),
                    null,
                    advice.nextFor(needs, now())
                            .map(MaintenanceCalendar.Span::start)
                            .orElse(null));
        }
        String outage = late.stream()
                .filter(durations::startsOutage)
                .findFirst()
                .map(step ->
                        " Upshift starts an outage only if it can end before the deadline, and this one needs about "
                                + Durations.roughly(durations.beforeDeadline(step)) + ".")
                .orElse("");
        return new Outcome(
                Outcome.Kind.STOPPED,
                "These steps were not started, because they would not finish before the deadline: " + ids + "."
                        + outage);
    }

    /** A pause would tell a scheduled job to try again, which cannot help a step that fits no window. */
    void requireLongEnoughWindow() {
        List<Need> needs =
                Stream.concat(tooLong().stream(), heldBack.values().stream()).toList();
        List<Finding> blockers = Rules.distinct(advice.tooLong(needs, Severity.BLOCKER).stream());
        Findings.requireNoBlockers(
                blockers,
                "No maintenance window is long enough to finish this stage, so no further disruptive step was started.",
                "Do what the findings say. To run only the steps that come earlier, use --until STEP.");
    }

    /** The temporary changes that need not stay until the next window. */
    List<TemporaryChange> idleChanges() {
        return plan.brackets().stream()
                .filter(change -> session.closedBy(change.close())
                        .filter(made -> MADE_AGAIN.contains(made.setting().kind()) || isUnused(change))
                        .isPresent())
                .toList();
    }

    /** Whether this run made the change, and nothing has happened since that relies on it. */
    private boolean isUnused(TemporaryChange change) {
        List<Step> stage = plan.stepsOf(plan.step(change.open()).orElseThrow().stage());
        return changesAtStart.stream()
                        .noneMatch(earlier -> earlier.closeIn(session.planId()).equals(change.close()))
                && stage.stream()
                        .filter(step -> durations.isGatedWork(step) && tracker.hasBegun(step))
                        .noneMatch(step -> step.ancestorsAmong(stage).contains(change.open()));
    }

    private boolean missesDeadline(Step step) {
        if (deadline != null
                && !tooLate.contains(step.id())
                && now().plus(durations.beforeDeadline(step)).isAfter(deadline)) {
            tooLate.add(step.id());
            stopPreparing(step);
        }
        return tooLate.contains(step.id());
    }

    private boolean fitsWindow(Step step) {
        Duration time = calendar.restricts() ? timeInWindow(step).orElse(null) : null;
        if (time == null) {
            return true;
        }
        // A stage that cannot be finished is not taken any further, but an outage is better finished than cut short.
        boolean canFinish = tooLong().isEmpty() || isInOutage(session);
        return (canFinish && calendar.allows(now(), time)) || holdBack(step);
    }

    /** Returns false, as the answer to whether the step may go on. */
    private boolean holdBack(Step step) {
        heldBack.put(step, new Need(step, timeInWindow(step).orElse(step.estimate())));
        stopPreparing(step);
        return false;
    }

    private void stopPreparing(Step step) {
        StepId work = workPreparedBy(step).orElse(step).id();
        prepared.removeIf(other -> other.id().equals(work));
    }

    /** The steps that are still to be started and fit no window. Only the few that look too long are observed. */
    private List<Need> tooLong() {
        if (tooLong == null) {
            StepSelector selector = new StepSelector(session);
            StepDurations planned = StepDurations.asPlanned(plan, session.run().settings());
            List<Step> suspects = advice.needsOf(tracker.openSteps(), planned).stream()
                    .filter(need -> calendar.hasNoWindowFor(need.time()))
                    .map(Need::step)
                    .filter(selector::isAhead)
                    .toList();
            tooLong = advice.needsOf(suspects, durations);
        }
        return tooLong.stream()
                .filter(need -> calendar.hasNoWindowFor(need.time())
                        && tracker.isOpen(need.step())
                        && !tracker.hasRun(need.step()))
                .toList();
    }

    /** Once the budget is removed, the step only has its record to drop. */
    private boolean releasesDrift(Step step) {
        return step.action() instanceof ControllerChange.SetDriftHold hold
                && !hold.held()
                && session.live()
                        .nodePool(hold.nodePool())
                        .filter(NodePool::isHeld)
                        .isPresent();
    }

    private Optional<Duration> timeInWindow(Step step) {
        return timeInWindow.computeIfAbsent(step.id(), unused -> durations.inWindow(step));
    }

    private Optional<Step> workPreparedBy(Step step) {
        return calendar.restricts()
                ? preparedWork.computeIfAbsent(step.id(), unused -> durations.preparedBy(step))
                : Optional.empty();
    }

    private Instant now() {
        return session.run().ports().clock().now();
    }
}
