package dev.upshift.plan.planner.node;

import dev.upshift.model.Durations;
import dev.upshift.model.Finding;
import dev.upshift.model.RuleId;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.plan.Action;
import dev.upshift.plan.planner.draft.ClusterIndex;
import dev.upshift.plan.planner.draft.Draft;
import dev.upshift.plan.planner.draft.Estimates;
import dev.upshift.plan.planner.draft.Task;
import dev.upshift.plan.planner.draft.TemporaryChangeDraft;
import dev.upshift.policy.network.Headroom;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Plans the steps that reserve capacity for the extra instances of a node group update. */
final class SurgeReservation {
    /** Added to three times the estimate, to allow for a slow update. After that, a forgotten reservation expires. */
    private static final Duration MARGIN = Duration.ofHours(2);

    private SurgeReservation() {}

    static Optional<TemporaryChangeDraft> around(Task update, Nodegroup group, Draft draft) {
        ClusterIndex index = draft.index();
        if (!index.options().reserveSurge().contains(group.name())) {
            return Optional.empty();
        }
        List<String> zones = index.snapshot().capacity().zonesOf(group);
        List<String> types = index.instanceTypesOf(group);
        if (zones.isEmpty() || types.isEmpty()) {
            draft.note(Finding.blocker(RuleId.SURGE_UNRESERVABLE)
                    .about(group.ref())
                    .saying(
                            "The zones or the instance type of node group " + group.name()
                                    + " could not be read, so Upshift cannot tell what capacity to reserve.",
                            "Grant read access to its subnets and launch template."));
            return Optional.empty();
        }
        // Auto Scaling tries On-Demand types in the order of the list.
        String type = types.get(0);
        int extraPerZone = (index.surgeOf(group) + zones.size() - 1) / zones.size();
        Map<String, Integer> counts = new TreeMap<>();
        zones.forEach(zone -> counts.put(zone, extraPerZone + Headroom.running(type, zone, index.snapshot())));
        Duration lasts = update.estimate().multipliedBy(3).plus(MARGIN);
        String why = ("Reserves %d more %s in each zone for the node group update. Unused reserved capacity is"
                        + " billed until it is released, for at most %s.")
                .formatted(extraPerZone, type, Durations.roughly(lasts));
        return Optional.of(Task.of(
                        update.name() + "/reserve",
                        new Action.ReserveCapacity(group.name(), type, counts, lasts),
                        Estimates.CONFIG_UPDATE)
                .because(why)
                .undoneBy(update.name() + "/release", new Action.ReleaseCapacity(group.name()))
                .because("Cancels the reservations. Their instances keep running."));
    }
}
