package dev.upshift.report.rehearsal;

import dev.upshift.model.Words;
import dev.upshift.report.plan.PlanView;
import dev.upshift.run.Rehearsal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Sets the harm that a broken application takes with a canary beside the harm that it takes without one. */
public record BlastRadiusView(Rehearsal.BlastRadius radius) {
    public PlanView.Grid grid() {
        List<List<String>> rows = new ArrayList<>();
        Optional.ofNullable(radius.withoutCanary())
                .ifPresent(side -> rows.add(
                        row(radius.planHasCanary() ? "without a canary" : "this plan, without a canary", side)));
        Optional.ofNullable(radius.withCanary())
                .ifPresent(side ->
                        rows.add(row(radius.planHasCanary() ? "this plan, with its canary" : "with --canary 1", side)));
        return new PlanView.Grid("Blast radius", List.of("Plan", "Pods affected", "Reduced service"), rows);
    }

    /** What the figures of the other plan do not say. */
    Optional<String> caveat() {
        String other = radius.planHasCanary() ? "without a canary" : "with --canary 1";
        Rehearsal.Side side = radius.planHasCanary() ? radius.withoutCanary() : radius.withCanary();
        if (side == null) {
            return Optional.of("No plan " + other + " could be made. " + radius.notCompared());
        }
        return Optional.ofNullable(side.stop())
                .filter(stop -> side.impact().podsAffected() == 0)
                .map(stop -> "The plan " + other + " stops before the application meets a new node. "
                        + stop.problem().message());
    }

    /** Rounded up, so that a short time is not shown as none. */
    static String minutesOf(Rehearsal.Impact impact) {
        return Words.count(impact.reducedService().plusSeconds(59).toMinutes(), "minute");
    }

    private static List<String> row(String plan, Rehearsal.Side side) {
        Rehearsal.Impact impact = side.impact();
        String service = minutesOf(impact) + (impact.stillReduced() ? ", and not over" : ", then recovered");
        return List.of(
                plan,
                impact.podsAffected() + " of " + impact.replicas(),
                impact.reducedService().isZero() && !impact.stillReduced() ? "none" : service);
    }
}
