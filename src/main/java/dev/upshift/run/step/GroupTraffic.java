package dev.upshift.run.step;

import dev.upshift.model.Finding;
import dev.upshift.model.aws.ScalingGroup;
import dev.upshift.model.aws.ScalingGroupSettings;
import dev.upshift.model.aws.TrafficSource;
import dev.upshift.plan.Move;
import dev.upshift.plan.Step;
import dev.upshift.policy.Attachments;
import dev.upshift.port.PortException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The last look at the load balancers of a node group that is about to be deleted. They can be attached after planning. */
final class GroupTraffic {
    private final Workbench bench;
    private final Step step;
    private final String nodegroup;
    private boolean warned;

    GroupTraffic(Workbench bench, Step step, String nodegroup) {
        this.bench = bench;
        this.step = step;
        this.nodegroup = nodegroup;
    }

    /** Empty, with a warning, if reading it is denied. */
    Optional<ScalingGroupSettings> settings() {
        try {
            return bench.compute().scalingGroupSettings(nodegroup);
        } catch (PortException e) {
            if (e.kind() != PortException.Kind.DENIED) {
                throw e;
            }
            if (!warned) {
                bench.ledger()
                        .warn(
                                step,
                                List.of(Attachments.unread(
                                        nodegroup, e.problem().message())));
            }
            warned = true;
            return Optional.empty();
        }
    }

    /** A blocker if one of them is attached to no other node group. */
    Optional<Finding> orphans(ScalingGroupSettings own) {
        if (own.trafficSources().isEmpty()) {
            return Optional.empty();
        }
        List<ScalingGroupSettings> others = bench.eks().nodegroupNames().stream()
                .filter(other -> !other.equals(nodegroup))
                .flatMap(other -> bench.compute().scalingGroupSettings(other).stream())
                .toList();
        String successor = bench.saved()
                .plan()
                .actions(Move.CreateNodegroup.class)
                .filter(creation -> creation.like().equals(nodegroup))
                .map(Move.CreateNodegroup::name)
                .findFirst()
                .orElse(null);
        return new Attachments(bench.eks().cluster(), own).beforeDeleting(others, successor);
    }

    /** A target group whose only healthy targets are this group's instances. */
    Optional<TrafficSource> servedOnlyByIt(ScalingGroupSettings own) {
        return own.trafficSources().stream()
                .filter(source -> source.kind() == TrafficSource.Kind.TARGET_GROUP)
                .filter(source -> {
                    Set<String> healthy = bench.compute().healthyTargets(source.id());
                    return !healthy.isEmpty()
                            && bench.world().instancesOf(nodegroup).stream()
                                    .map(ScalingGroup.Member::id)
                                    .collect(Collectors.toSet())
                                    .containsAll(healthy);
                })
                .findFirst();
    }
}
