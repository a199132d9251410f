package dev.upshift.run.step.node;

import dev.upshift.model.aws.ec2.Reservation;
import dev.upshift.plan.Action;
import dev.upshift.plan.Step;
import dev.upshift.run.step.api.Handler;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import java.util.Optional;

/** Cancels the capacity reservations that any plan has made for a node group. */
public record CancelReservationHandler(StepContext context, Step step, Action.ReleaseCapacity action)
        implements Handler {
    @Override
    public StepState observe() {
        return next().isPresent() ? StepState.TO_DO : StepState.DONE;
    }

    @Override
    public void advance() {
        next().ifPresent(held -> context.change(
                step,
                "Cancelling capacity reservation " + held.id() + ".",
                () -> context.ports().ec2().cancelReservation(held.id())));
    }

    private Optional<Reservation> next() {
        return context.ports().ec2().reservations().stream()
                .filter(held -> held.purpose().endsWith(Reservation.purposeOf("", action.nodegroup())))
                .findFirst();
    }
}
