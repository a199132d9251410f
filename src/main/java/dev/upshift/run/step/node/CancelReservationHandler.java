package dev.upshift.run.step.node;

import dev.upshift.model.aws.ec2.Reservation;
import dev.upshift.plan.Action;
import dev.upshift.run.step.api.ActionHandler;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;

/** Cancels the capacity reservations that any plan has made for a node group. */
public final class CancelReservationHandler extends ActionHandler<Action.ReleaseCapacity> {
    public CancelReservationHandler(StepContext context, Action.ReleaseCapacity action) {
        super(context, action);
    }

    @Override
    public StepState observe() {
        return StepState.rechecked(this::next);
    }

    private StepState next() {
        return context.ports().ec2().reservations().stream()
                .filter(held -> held.purpose().endsWith(Reservation.purposeOf("", action.nodegroup())))
                .findFirst()
                .map(held -> context.toDo(
                        "Cancelling capacity reservation " + held.id() + ".",
                        writers -> writers.ec2().cancelReservation(held.id())))
                .orElse(StepState.DONE);
    }
}
