package dev.upshift.run.step.migration;

import dev.upshift.model.Finding;
import dev.upshift.model.aws.ec2.ScalingGroup;
import dev.upshift.model.aws.ec2.ScalingGroupSettings;
import dev.upshift.model.aws.ec2.TrafficSource;
import dev.upshift.plan.MigrationAction;
import dev.upshift.policy.Attachments;
import dev.upshift.port.PortException;
import dev.upshift.run.step.api.StepContext;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Checks the load balancers of a node group just before it is deleted, because they can be attached after planning. */
final class GroupTraffic {
    private final StepContext context;
    private final String nodegroup;
    private boolean warned;

    GroupTraffic(StepContext context, String nodegroup) {
        this.context = context;
        this.nodegroup = nodegroup;
    }

    /** Empty, with a warning, if reading it is denied. */
    Optional<ScalingGroupSettings> settings() {
        try {
            return context.ports().autoScaling().scalingGroupSettings(nodegroup);
        } catch (PortException e) {
            if (e.kind() != PortException.Kind.DENIED) {
                throw e;
            }
            if (!warned) {
                context.warn(Attachments.unread(nodegroup, e.problem().message()));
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
        List<ScalingGroupSettings> others = context.eks().nodegroupNames().stream()
                .filter(other -> !other.equals(nodegroup))
                .flatMap(other -> context.ports().autoScaling().scalingGroupSettings(other).stream())
                .toList();
        String replacement = context.plan()
                .actions(MigrationAction.CreateNodegroup.class)
                .filter(creation -> creation.like().equals(nodegroup))
                .map(MigrationAction.CreateNodegroup::name)
                .findFirst()
                .orElse(null);
        return new Attachments(context.eks().cluster(), own).beforeDeleting(others, replacement);
    }

    /** A target group whose only healthy targets are this group's instances. */
    Optional<TrafficSource> servedOnlyByIt(ScalingGroupSettings own) {
        return own.trafficSources().stream()
                .filter(source -> source.kind() == TrafficSource.Kind.TARGET_GROUP)
                .filter(source -> {
                    Set<String> healthy = context.ports().elb().healthyTargets(source.id());
                    return !healthy.isEmpty()
                            && context.live().instancesOf(nodegroup).stream()
                                    .map(ScalingGroup.Member::id)
                                    .collect(Collectors.toSet())
                                    .containsAll(healthy);
                })
                .findFirst();
    }
}
