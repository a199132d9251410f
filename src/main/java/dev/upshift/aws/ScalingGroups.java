package dev.upshift.aws;

import dev.upshift.aws.client.AwsFailures;
import dev.upshift.aws.client.AwsFields;
import dev.upshift.aws.client.Clients;
import dev.upshift.model.aws.ec2.ScalingGroup;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import software.amazon.awssdk.services.autoscaling.model.AutoScalingGroup;
import software.amazon.awssdk.services.autoscaling.model.Instance;
import software.amazon.awssdk.services.eks.model.Nodegroup;

/** The Auto Scaling groups that EKS names for its node groups. */
record ScalingGroups(Clients clients) {
    private static final int LATEST_ACTIVITIES = 10;

    Optional<ScalingGroup> of(String nodegroup) {
        return nodegroup(nodegroup)
                .flatMap(ScalingGroups::nameOf)
                .flatMap(this::describe)
                .map(group -> new ScalingGroup(
                        nodegroup,
                        AwsFields.text(group.autoScalingGroupName()),
                        group.instances().stream()
                                .filter(instance -> !"Terminated".equals(instance.lifecycleStateAsString()))
                                .map(ScalingGroups::member)
                                .toList(),
                        launchFailures(group.autoScalingGroupName()),
                        group.desiredCapacity()));
    }

    Optional<Nodegroup> nodegroup(String nodegroup) {
        return AwsFailures.ifFound(() -> AwsFailures.call(
                        "eks:DescribeNodegroup",
                        () -> clients.eks()
                                .describeNodegroup(request -> request.clusterName(clients.clusterName())
                                        .nodegroupName(nodegroup))))
                .map(answer -> answer.nodegroup());
    }

    static Optional<String> nameOf(Nodegroup nodegroup) {
        return Optional.ofNullable(nodegroup.resources())
                .flatMap(resources -> resources.autoScalingGroups().stream().findFirst())
                .map(group -> group.name());
    }

    Optional<AutoScalingGroup> describe(String name) {
        return AwsFailures.call(
                        "autoscaling:DescribeAutoScalingGroups",
                        () -> clients.autoScaling()
                                .describeAutoScalingGroups(request -> request.autoScalingGroupNames(name)))
                .autoScalingGroups()
                .stream()
                .findFirst();
    }

    /** Activities are listed newest first, so the list of failures stops at the most recent successful launch. */
    private List<String> launchFailures(String name) {
        return AwsFailures.call(
                        "autoscaling:DescribeScalingActivities",
                        () -> clients.autoScaling()
                                .describeScalingActivities(request ->
                                        request.autoScalingGroupName(name).maxRecords(LATEST_ACTIVITIES)))
                .activities()
                .stream()
                .filter(activity -> AwsFields.text(activity.description()).startsWith("Launching"))
                .takeWhile(activity -> !"Successful".equals(activity.statusCodeAsString()))
                .filter(activity ->
                        Set.of("Failed", "Cancelled").contains(AwsFields.text(activity.statusCodeAsString())))
                .map(activity -> AwsFailures.sentence(activity.statusMessage()))
                .distinct()
                .toList();
    }

    private static ScalingGroup.Member member(Instance instance) {
        String lifecycle = AwsFields.text(instance.lifecycleStateAsString());
        ScalingGroup.State state = ScalingGroup.State.IN_SERVICE;
        if (lifecycle.startsWith("Terminating")) {
            state = lifecycle.equals("Terminating:Wait") ? ScalingGroup.State.HELD : ScalingGroup.State.TERMINATING;
        } else if (lifecycle.startsWith("Pending")) {
            state = ScalingGroup.State.STARTING;
        }
        return new ScalingGroup.Member(
                AwsFields.text(instance.instanceId()), AwsFields.text(instance.availabilityZone()), state);
    }
}
