package dev.upshift.run.step.api;

import dev.upshift.model.Problem;
import dev.upshift.model.Reason;
import dev.upshift.model.aws.Update;
import dev.upshift.run.journal.Event;
import org.jspecify.annotations.Nullable;

/** The state of a step, as observed on the cluster. */
public sealed interface StepState {
    StepState TO_DO = new ToDo(false);
    StepState RETRY = new ToDo(true);
    StepState DUE = new Due();
    StepState DONE = new Done();

    /**
     * It has a change to make, once the limits and its gate allow.
     *
     * @param retry an earlier attempt failed, and may have left the change half made
     */
    record ToDo(boolean retry) implements StepState {}

    /** The step only has to record or undo something, which nothing should delay. */
    record Due() implements StepState {}

    /** The step has to wait for other work to finish. */
    record Waiting(String why) implements StepState {}

    record Running(String detail, @Nullable Update update, Event.@Nullable Replaced nodes) implements StepState {
        public Running(String detail) {
            this(detail, null, null);
        }
    }

    /** A manual step whose result the cluster does not show yet. */
    record NeedsOperator(String shortfall) implements StepState {}

    record Done() implements StepState {}

    record Failed(Problem problem) implements StepState {
        public Failed(String message, String fix) {
            this(new Problem(Reason.STEP_FAILED, message, fix));
        }
    }
}
