package dev.upshift.plan.planner.node;

import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.RuleId;
import dev.upshift.model.Source;
import dev.upshift.model.Words;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.ec2.ScalingGroupSettings;
import dev.upshift.model.kube.Pod;
import dev.upshift.plan.NodeImage;
import dev.upshift.plan.planner.draft.Draft;
import dev.upshift.policy.TemporaryNodegroup;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds why a node group cannot have a canary, or how the canary would differ from it. */
record CanaryLimits(Draft draft, Nodegroup group, CanaryForecast forecast) {
    List<Finding> findings(NodeImage image) {
        draft.relyOn(Source.Type.GROUP_DETAILS, Source.Type.SCALING_GROUPS);
        TemporaryNodegroup copy = new TemporaryNodegroup(group, draft.snapshot());
        return Stream.concat(
                        copy.obstacles(forecast.source()),
                        Stream.of(foreignTemplate(copy, image), zones(copy), scalingGroup(copy))
                                .flatMap(Optional::stream))
                .toList();
    }

    /** The owner may use the launch template's latest version, and would then start the update by itself. */
    private Optional<Finding> foreignTemplate(TemporaryNodegroup copy, NodeImage image) {
        Owner owner = draft.index().ownerOf(group.ref());
        return owner == Owner.UPSHIFT || !(image instanceof NodeImage.CustomAmi custom)
                ? Optional.empty()
                : Optional.of(copy.refusal(
                        "template",
                        "it is managed by %s, so Upshift does not add a version with %s to its launch template."
                                .formatted(owner.title(), custom.ami()),
                        "Create that version, and name it as launchTemplateVersion under nodegroups." + group.name()
                                + ".images."));
    }

    /** A pod that waits for a node in its volume's zone would be down, and would fail a good canary. */
    private Optional<Finding> zones(TemporaryNodegroup copy) {
        if (draft.snapshot().wasRead(Source.Type.SUBNETS) || group.subnetIds().size() == 1) {
            return Optional.empty();
        }
        List<ObjectRef> zonal = forecast.movable().stream()
                .filter(pod -> draft.index().placement().claimsOf(pod).anyMatch(claim -> claim.zone() != null))
                .map(Pod::workload)
                .distinct()
                .sorted()
                .toList();
        String fix = "Allow ec2:DescribeSubnets.";
        if (!zonal.isEmpty()) {
            String why = "its subnets could not be read, so the canary may start in other zones than the volumes of ";
            return Optional.of(copy.refusal("zones", why + Words.some(zonal) + ".", fix));
        }
        String summary =
                "The subnets of node group %s could not be read, so its canary may start in other zones than the chosen nodes.";
        return Optional.of(Finding.warning(RuleId.CANARY_DIFFERS)
                .about(group.ref())
                .keyedBy("zones")
                .saying(summary.formatted(group.name()), fix));
    }

    private Optional<Finding> scalingGroup(TemporaryNodegroup copy) {
        ScalingGroupSettings settings =
                draft.index().details().scalingGroupOf(forecast.source()).orElse(null);
        if (settings == null) {
            return Optional.of(Finding.warning(RuleId.CANARY_DIFFERS)
                    .about(group.ref())
                    .saying(
                            "The Auto Scaling group of node group %s could not be read. If a load balancer is attached to it, that sends no traffic to the canary's instances."
                                    .formatted(group.name()),
                            "Allow autoscaling:DescribeAutoScalingGroups, and plan from the live cluster."));
        }
        List<String> lacking = Stream.concat(
                        settings.lifecycleHooks().stream().map(hook -> "lifecycle hook " + hook.name()),
                        settings.tags().stream()
                                .filter(ScalingGroupSettings.Tag::propagateAtLaunch)
                                .map(tag -> "tag " + tag.key()))
                .toList();
        return lacking.isEmpty()
                ? Optional.empty()
                : Optional.of(Finding.warning(RuleId.CANARY_DIFFERS)
                        .about(group.ref())
                        .saying(
                                "The Auto Scaling group %s has settings that the instances of %s will not get: %s."
                                        .formatted(settings.name(), copy.name(), Words.some(lacking)),
                                "Check that a node can start and serve without them."));
    }
}
