package dev.upshift.run.step;

import dev.upshift.model.aws.Reservation;
import dev.upshift.plan.Action;
import dev.upshift.plan.Step;
import java.util.Optional;

/** Cancels what any plan has reserved for a group. */
record ReleaseHandler(Workbench bench, Step step, Action.ReleaseCapacity action) implements Handler {
    @Override
    public StepState observe() {
        return next().isPresent() ? StepState.TO_DO : StepState.DONE;
    }

    @Override
    public void advance() {
        next().ifPresent(held -> bench.change(
                step,
                "Cancelling reservation " + held.id() + ".",
                () -> bench.ports().ec2().cancelReservation(held.id())));
    }

    private Optional<Reservation> next() {
        return bench.ports().ec2().reservations().stream()
                .filter(held -> held.purpose().endsWith(Reservation.purposeOf("", action.nodegroup())))
                .findFirst();
    }
}
