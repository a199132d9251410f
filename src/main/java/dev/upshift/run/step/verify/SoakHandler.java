package dev.upshift.run.step.verify;

import dev.upshift.model.Durations;
import dev.upshift.model.Finding;
import dev.upshift.model.Problem;
import dev.upshift.model.Reason;
import dev.upshift.model.Words;
import dev.upshift.model.settings.Timeout;
import dev.upshift.plan.Action;
import dev.upshift.run.health.RunPaused;
import dev.upshift.run.lock.LeaseNote;
import dev.upshift.run.lock.PlanProgress;
import dev.upshift.run.step.api.ActionHandler;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import dev.upshift.run.step.api.WaitTimer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;

/**
 * Waits until the applications have stayed healthy for the soak's duration. The start is on the Lease, and the health gate
 * removes it when it finds damage. The soak starts and ends only through that gate.
 */
public final class SoakHandler extends ActionHandler<Action.Soak> {
    /** An application that fails again and again would otherwise keep a run soaking for ever. */
    private static final int MOST_STARTS = 3;

    private int starts;
    private final WaitTimer whileUnknown = context.timer(Timeout.GATE);

    public SoakHandler(StepContext context, Action.Soak action) {
        super(context, action);
    }

    @Override
    public StepState observe() {
        if (context.hasPassed()) {
            return StepState.DONE;
        }
        Instant now = context.now();
        Instant end = context.note()
                .soak()
                .filter(soak -> soak.step().equals(context.step().id()))
                .map(PlanProgress.StartedSoak::since)
                // A start in the future comes from a machine with another clock.
                .filter(since -> !since.isAfter(now))
                .map(since -> since.plus(action.duration()))
                .orElse(null);
        if (end == null) {
            whileUnknown.reset();
            return starts < MOST_STARTS ? StepState.ToDo.whenHealthy(this::start) : new StepState.Failed(neverQuiet());
        }
        List<Finding> unknown = context.inspection().checks().unknown();
        if (!unknown.isEmpty()) {
            return whileUnknown.hasRunOut()
                    ? new StepState.Due(() -> pause(unknown))
                    : new StepState.Running("Waiting for a health check to answer: " + Words.first(unknown));
        }
        whileUnknown.reset();
        return now.isBefore(end)
                ? new StepState.Running("Watching the applications until " + end.truncatedTo(ChronoUnit.SECONDS) + ".")
                : StepState.ToDo.whenHealthy(this::pass);
    }

    private void start() {
        PlanProgress.StartedSoak soak =
                new PlanProgress.StartedSoak(context.step().id(), context.now());
        context.ledger().amend(note -> note.with(soak));
        starts++;
    }

    private Problem neverQuiet() {
        return new Problem(
                Reason.BLOCKED,
                "The applications became unhealthy " + starts + " times during step "
                        + context.step().id() + ", and never stayed healthy for " + Durations.format(action.duration())
                        + ".",
                "The earlier output names the workloads. Fix them, then apply the plan again.",
                List.of());
    }

    private void pass() {
        context.ledger().amend(note -> note.withoutSoak().pass(context.step().id()));
    }

    /** The time in which a check gave no answer proves nothing, so the next run soaks again. */
    private void pause(List<Finding> unknown) {
        context.ledger().amend(LeaseNote::withoutSoak);
        throw RunPaused.becauseOf(unknown, context.inspection().settings().timeout(Timeout.GATE));
    }
}
