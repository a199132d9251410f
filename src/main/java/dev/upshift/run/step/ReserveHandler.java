package dev.upshift.run.step;

import static java.util.Objects.requireNonNull;

import dev.upshift.model.Names;
import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.aws.Reservation;
import dev.upshift.plan.Action;
import dev.upshift.plan.Step;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/** Reserves a roll's surge, a zone at a time. */
final class ReserveHandler implements Handler {
    private final Workbench bench;
    private final Step step;
    private final Action.ReserveCapacity action;
    private final String purpose;

    /** EC2 may take a moment to list what it has granted. */
    private final Set<String> zonesHeld = new HashSet<>();

    ReserveHandler(Workbench bench, Step step, Action.ReserveCapacity action) {
        this.bench = bench;
        this.step = step;
        this.action = action;
        purpose = Reservation.purposeOf(bench.saved().id(), action.nodegroup());
    }

    @Override
    public StepState observe() {
        bench.ports().ec2().reservations().stream()
                .filter(held -> held.purpose().equals(purpose))
                .forEach(held -> zonesHeld.add(held.zone()));
        return nextZone().isPresent() ? StepState.TO_DO : StepState.DONE;
    }

    @Override
    public void advance() {
        String zone = nextZone().orElseThrow();
        int count = requireNonNull(action.countByZone().get(zone));
        Instant end = bench.ports().clock().now().plus(action.lasts()).truncatedTo(ChronoUnit.SECONDS);
        Reservation.Request request = new Reservation.Request(action.instanceType(), zone, count, purpose, end);
        String what = "%d %s in %s".formatted(count, action.instanceType(), zone);
        Reservation.Answer answer = bench.ledger()
                .change(
                        step,
                        "Reserving " + what + ".",
                        () -> bench.ports().ec2().reserve(request, bench.token(step, zone + end)));
        if (answer.verdict() != Reservation.Verdict.AVAILABLE) {
            throw new UpshiftException(
                    Reason.STEP_FAILED,
                    "EC2 would not reserve %s (%s): %s".formatted(what, Names.of(answer.verdict()), answer.detail()),
                    "No node was touched. Apply the plan again later; or abandon it, and plan with --minimal-surge "
                            + action.nodegroup() + ".");
        }
        zonesHeld.add(zone);
    }

    private Optional<String> nextZone() {
        return action.countByZone().keySet().stream()
                .filter(zone -> !zonesHeld.contains(zone))
                .sorted()
                .findFirst();
    }
}
