package dev.upshift.run.step.api;

import dev.upshift.model.Finding;
import dev.upshift.model.Problem;
import dev.upshift.model.Reason;
import dev.upshift.model.aws.Update;
import dev.upshift.run.journal.RunEvent;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The state of a step, as observed on the cluster. */
public sealed interface StepState {
    StepState DONE = new Done();

    /**
     * Observes now, and again when the change's turn comes. Use it where another step may make the same change earlier in
     * the same tick.
     */
    static StepState rechecked(Handler handler) {
        StepState state = handler.observe();
        return state instanceof ToDo toDo
                ? toDo.with(() -> {
                    if (handler.observe() instanceof ToDo still) {
                        still.change().run();
                    }
                })
                : state;
    }

    /** A state that carries the step's next change. The loop runs it in the same tick, or observes again. */
    sealed interface Changing extends StepState {
        /** Makes at most one change, and never waits. */
        Runnable change();
    }

    /**
     * The step has a change to make, once the limits and its gate allow.
     *
     * @param retry an earlier attempt failed, and may have left the change half made
     * @param checksHealth the applications' health is checked again, although the step has passed its gate
     */
    record ToDo(Runnable change, boolean retry, boolean checksHealth) implements Changing {
        public ToDo(Runnable change) {
            this(change, false, false);
        }

        public static ToDo retrying(Runnable change) {
            return new ToDo(change, true, false);
        }

        /** For the start of a step's next part, such as the next node of a drain. */
        public static ToDo whenHealthy(Runnable change) {
            return new ToDo(change, false, true);
        }

        public ToDo with(Runnable other) {
            return new ToDo(other, retry, checksHealth);
        }
    }

    /** The step only has to record or undo something, which nothing should delay. */
    record Due(Runnable change) implements Changing {}

    /** The step has to wait for other work to finish. */
    record Waiting(String why) implements StepState {}

    record Running(String detail, @Nullable Update update, RunEvent.@Nullable Replaced nodes) implements StepState {
        public Running(String detail) {
            this(detail, null, null);
        }

        public static Running following(Update update) {
            return new Running("EKS is updating " + update.subject() + ".", update, null);
        }
    }

    /** A manual step whose result the cluster does not show yet. */
    record NeedsOperator(String shortfall) implements StepState {}

    record Done() implements StepState {}

    record Failed(Problem problem) implements StepState {
        public Failed(String message, String fix) {
            this(message, fix, List.of());
        }

        public Failed(String message, String fix, List<Finding> findings) {
            this(new Problem(Reason.STEP_FAILED, message, fix, findings));
        }
    }
}
