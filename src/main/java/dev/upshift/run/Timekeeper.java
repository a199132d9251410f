package dev.upshift.run;

import dev.upshift.plan.Action;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Schedule;
import dev.upshift.plan.Step;
import dev.upshift.plan.StepId;
import dev.upshift.run.lock.TemporaryChanges;
import dev.upshift.run.step.api.StepState;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Enforces {@code --deadline}. An outage starts only if it can end before the deadline, and a step that restores
 * something is never held back.
 */
record Timekeeper(Session session, @Nullable Instant deadline) {
    boolean isOver() {
        return deadline != null && !session.run().ports().clock().now().isBefore(deadline);
    }

    /** Whether the step undoes a temporary change, or tidies up after its own work. */
    boolean restores(Step step, @Nullable StepState state) {
        return session.note().closedBy(step.id(), session.run().saved().id()).isPresent()
                || (state instanceof StepState.Due && plan().openedBy(step).isEmpty());
    }

    boolean isInOutage() {
        return session.note().brackets().stream()
                .anyMatch(change -> TemporaryChanges.belongsToAnOutage(change.restore()));
    }

    boolean startsOutage(Step step) {
        Action action = step.action();
        boolean isTestNode = action instanceof Action.SetInstanceType
                || (action instanceof Action.ScaleNodegroup scale && !scale.empties());
        return plan().openedBy(step).isPresent() && TemporaryChanges.belongsToAnOutage(action) && !isTestNode;
    }

    boolean hasTimeFor(Step step) {
        return deadline == null
                || !session.run().ports().clock().now().plus(timeFor(step)).isAfter(deadline);
    }

    /** For a step that starts an outage, that is the time until everything is restored. */
    Duration timeFor(Step step) {
        if (!startsOutage(step)) {
            return step.estimate();
        }

        List<Step> stage = plan().stepsOf(step.stage());
        Set<StepId> untilRestored = new HashSet<>();
        stage.stream()
                .filter(this::startsOutage)
                .flatMap(open -> plan().openedBy(open).flatMap(change -> plan().step(change.close())).stream())
                .forEach(end -> {
                    untilRestored.add(end.id());
                    untilRestored.addAll(StepOrder.ancestorsOf(end, stage));
                });
        untilRestored.removeAll(StepOrder.ancestorsOf(step, stage));
        return Schedule.time(
                stage.stream()
                        .filter(one -> untilRestored.contains(one.id()) && !isDone(one))
                        .toList(),
                session.run().settings());
    }

    private boolean isDone(Step step) {
        return step.action().aim().isPresent() && session.handlerOf(step).observe() instanceof StepState.Done;
    }

    private Plan plan() {
        return session.run().plan();
    }
}
