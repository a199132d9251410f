package dev.upshift.run.step.node;

import static java.util.Objects.requireNonNull;

import dev.upshift.model.Names;
import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.aws.ec2.Reservation;
import dev.upshift.model.settings.Timeout;
import dev.upshift.plan.Action;
import dev.upshift.run.step.api.ActionHandler;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import dev.upshift.run.step.api.WaitTimer;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Reserves EC2 capacity for the surge nodes of a node group update, one Availability Zone at a time. */
public final class ReserveHandler extends ActionHandler<Action.ReserveCapacity> {
    private static final Duration LISTED_WITHIN = Duration.ofMinutes(1);

    private final String purpose = Reservation.purposeOf(context.saved().id(), action.nodegroup());

    /** EC2 may take a moment to list what it has granted. */
    private final Set<String> zonesHeld = new HashSet<>();

    /** The zones whose reservation is not active yet, and whether EC2 has listed it. */
    private final Map<String, Boolean> zonesPending = new TreeMap<>();

    private final WaitTimer toBeListed = context.timer(LISTED_WITHIN);
    private final WaitTimer toBeActive = context.timer(Timeout.SETTLE);

    public ReserveHandler(StepContext context, Action.ReserveCapacity action) {
        super(context, action);
    }

    @Override
    public StepState observe() {
        List<Reservation> listed = context.ports().ec2().reservations().stream()
                .filter(held -> held.purpose().equals(purpose))
                .toList();
        for (Reservation held : listed) {
            zonesHeld.add(held.zone());
            if (held.pending()) {
                zonesPending.put(held.zone(), true);
            } else {
                zonesPending.remove(held.zone());
            }
        }
        String zone = zonesPending.keySet().stream().findFirst().orElse(null);
        if (zone == null) {
            return nextZone()
                    .<StepState>map(next -> new StepState.ToDo(() -> reserve(next)))
                    .orElse(StepState.DONE);
        }
        // One that has failed is no longer listed.
        boolean failed = listed.stream().noneMatch(held -> held.zone().equals(zone))
                && (Boolean.TRUE.equals(zonesPending.get(zone)) || toBeListed.hasRunOut());
        String what = "The capacity reservation for " + action.instanceType() + " in " + zone;
        String why =
                failed ? " failed after EC2 had accepted the request." : " is still pending after " + toBeActive + ".";
        return failed || toBeActive.hasRunOut()
                ? new StepState.Failed(what + why, advice())
                : new StepState.Running(what + " is pending.");
    }

    private String advice() {
        return "No node was changed. Apply the plan again later, or abandon it and plan with --minimal-surge "
                + action.nodegroup() + ".";
    }

    private void reserve(String zone) {
        int count = requireNonNull(action.countByZone().get(zone));
        Instant end = context.now().plus(action.lasts()).truncatedTo(ChronoUnit.SECONDS);
        Reservation.Request request = new Reservation.Request(action.instanceType(), zone, count, purpose, end);
        String what = "%d %s in %s".formatted(count, action.instanceType(), zone);
        Reservation.Answer answer = context.changeAndGet(
                "Reserving " + what + ".", writers -> writers.ec2().reserve(request, context.token(zone + end)));
        if (answer.verdict() == Reservation.Verdict.PENDING) {
            zonesPending.put(zone, false);
            toBeListed.reset();
            toBeActive.reset();
        } else if (answer.verdict() != Reservation.Verdict.AVAILABLE) {
            throw new UpshiftException(
                    Reason.STEP_FAILED,
                    "EC2 could not reserve %s (%s): %s".formatted(what, Names.of(answer.verdict()), answer.detail()),
                    advice());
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
