package dev.upshift.aws;

import dev.upshift.aws.client.AwsFailures;
import dev.upshift.aws.client.AwsFields;
import dev.upshift.aws.client.Clients;
import dev.upshift.model.aws.ec2.ScalingGroup;
import dev.upshift.model.aws.ec2.ScalingGroupSettings;
import dev.upshift.model.aws.ec2.SelfManagedGroup;
import dev.upshift.model.aws.ec2.TrafficSource;
import dev.upshift.port.AutoScalingPort;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import software.amazon.awssdk.services.autoscaling.model.AutoScalingGroup;
import software.amazon.awssdk.services.autoscaling.model.Instance;
import software.amazon.awssdk.services.eks.model.Nodegroup;

/** Implements {@link AutoScalingPort} with the EC2 Auto Scaling API. */
record AutoScalingAdapter(Clients clients) implements AutoScalingPort.Writer {
    private static final int LATEST_ACTIVITIES = 10;

    @Override
    public Optional<ScalingGroup> scalingGroup(String nodegroup) {
        return nodegroup(nodegroup)
                .flatMap(AutoScalingAdapter::nameOf)
                .flatMap(this::describe)
                .map(group -> new ScalingGroup(
                        nodegroup,
                        AwsFields.text(group.autoScalingGroupName()),
                        group.instances().stream()
                                .filter(instance -> !"Terminated".equals(instance.lifecycleStateAsString()))
                                .map(AutoScalingAdapter::member)
                                .toList(),
                        launchFailures(group.autoScalingGroupName()),
                        group.desiredCapacity()));
    }

    @Override
    public Optional<ScalingGroupSettings> scalingGroupSettings(String nodegroup) {
        return new ScalingGroupAttachments(clients).of(nodegroup);
    }

    @Override
    public Optional<SelfManagedGroup> selfManagedGroup(String name) {
        return new SelfManagedGroups(clients).named(name);
    }

    @Override
    public void attach(String scalingGroup, TrafficSource source) {
        new ScalingGroupAttachments(clients).attach(scalingGroup, source);
    }

    @Override
    public void configureSelfManagedGroup(String name, long templateVersion, int max, int desired) {
        new SelfManagedGroups(clients).configure(name, templateVersion, max, desired);
    }

    @Override
    public void terminate(String instanceId, boolean shrinks) {
        clients.autoScaling(
                "TerminateInstanceInAutoScalingGroup",
                client -> client.terminateInstanceInAutoScalingGroup(
                        request -> request.instanceId(instanceId).shouldDecrementDesiredCapacity(shrinks)));
    }

    Optional<Nodegroup> nodegroup(String nodegroup) {
        return AwsFailures.ifFound(() -> clients.eks(
                        "DescribeNodegroup",
                        eks -> eks.describeNodegroup(request ->
                                request.clusterName(clients.clusterName()).nodegroupName(nodegroup))))
                .map(answer -> answer.nodegroup());
    }

    static Optional<String> nameOf(Nodegroup nodegroup) {
        return Optional.ofNullable(nodegroup.resources())
                .flatMap(resources -> resources.autoScalingGroups().stream().findFirst())
                .map(group -> group.name());
    }

    Optional<AutoScalingGroup> describe(String name) {
        return clients
                .autoScaling(
                        "DescribeAutoScalingGroups",
                        client -> client.describeAutoScalingGroups(request -> request.autoScalingGroupNames(name)))
                .autoScalingGroups()
                .stream()
                .findFirst();
    }

    /** Activities are listed newest first, so the list of failures stops at the most recent successful launch. */
    private List<String> launchFailures(String name) {
        return clients
                .autoScaling(
                        "DescribeScalingActivities",
                        client -> client.describeScalingActivities(
                                request -> request.autoScalingGroupName(name).maxRecords(LATEST_ACTIVITIES)))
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
