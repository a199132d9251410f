package dev.upshift.run.step.temporary;

import dev.upshift.model.Finding;
import dev.upshift.model.RuleId;
import dev.upshift.plan.Action;
import dev.upshift.plan.ControllerChange;
import dev.upshift.plan.Plan;
import dev.upshift.plan.TemporaryAction;
import dev.upshift.run.lock.RecordedChange;
import dev.upshift.run.step.api.Handler;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import java.util.Optional;

/**
 * Undoes a temporary change, but only if the Lease records it, so Upshift never undoes a change that it did not make.
 * If someone has overwritten the temporary value, their value stays.
 */
record ClosingHandler(StepContext context, Handler change) implements Handler {
    @Override
    public StepState observe() {
        RecordedChange temporary = context.run().closedBy(context.step().id()).orElse(null);
        if (temporary == null) {
            return StepState.DONE;
        }
        Runnable close = () -> context.ledger().amend(note -> note.close(temporary));
        // An outage cordons nodes, even those of a node group or a NodePool that was already set to launch none.
        boolean mayHaveCordoned = temporary.restore() instanceof Action.ScaleNodegroup
                || temporary.restore() instanceof ControllerChange.SetPoolEmpty;
        StepState state = temporary.changesNothing() && !mayHaveCordoned ? StepState.DONE : change.observe();
        if (state instanceof StepState.Done) {
            return new StepState.Due(close);
        }
        if (!(state instanceof StepState.ToDo toDo)) {
            return state;
        }
        return isEdited(temporary)
                ? new StepState.Due(() -> {
                    close.run();
                    context.warn(editKept(temporary));
                })
                : new StepState.Due(toDo.change());
    }

    private boolean isEdited(RecordedChange temporary) {
        Plan plan = context.plan();
        return Optional.ofNullable(temporary.made())
                .or(() -> plan.brackets().stream()
                        .filter(planned -> planned.close().equals(context.step().id()))
                        .findFirst()
                        .flatMap(planned -> plan.step(planned.open()))
                        .map(open -> (TemporaryAction) open.action()))
                .filter(made -> new PresentValues(context).isEdited(made, temporary.restore()))
                .isPresent();
    }

    private Finding editKept(RecordedChange temporary) {
        String subject = temporary.setting().toString();
        return Finding.warning(RuleId.EDIT_KEPT)
                .keyedBy(subject)
                .saying(
                        "Someone changed " + subject
                                + " while Upshift's temporary value was in place. Upshift has kept their value.",
                        "Check that it is the value that you want.");
    }
}
