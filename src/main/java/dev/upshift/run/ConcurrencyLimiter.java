package dev.upshift.run;

import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.settings.Limit;
import dev.upshift.model.settings.RunSettings;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.plan.Gate;
import dev.upshift.plan.Step;
import dev.upshift.policy.network.Headroom;
import dev.upshift.run.step.api.LiveView;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Decides whether a step may start while other steps are running. */
record ConcurrencyLimiter(RunSettings settings, LiveView live) {
    boolean allows(Step step, List<Step> active) {
        Optional<Limit> limit = step.limit();
        if (limit.isEmpty()) {
            return true;
        }
        List<Step> rivals = active.stream()
                .filter(other -> !other.id().equals(step.id()) && other.limit().equals(limit))
                .toList();
        if (rivals.size() >= settings.limit(limit.get())) {
            return false;
        }
        return rivals.isEmpty() || limit.get() != Limit.NODEGROUPS || hasRoomToSurge(step, rivals);
    }

    private boolean hasRoomToSurge(Step step, List<Step> updating) {
        Snapshot snapshot = live.evidence().snapshot();
        List<Nodegroup> others =
                updating.stream().flatMap(other -> groupOf(other, snapshot)).toList();
        return groupOf(step, snapshot).allMatch(group -> Headroom.allowsAlongside(group, others, snapshot));
    }

    private static Stream<Nodegroup> groupOf(Step step, Snapshot snapshot) {
        if (!(step.gate() instanceof Gate.NodeUpdate update)) {
            return Stream.empty();
        }
        NodeSet nodes = update.goal().nodes();
        return snapshot.eks().nodegroups().stream().filter(group -> nodes.equals(NodeSet.nodegroup(group.name())));
    }
}
