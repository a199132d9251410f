package dev.upshift.lab.aws;

import dev.upshift.lab.aws.wire.QueryService;
import dev.upshift.lab.aws.wire.WireTrees;
import dev.upshift.model.aws.ec2.ScalingGroup;
import dev.upshift.model.aws.ec2.TrafficSource;
import dev.upshift.port.AutoScalingPort;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

record AutoScalingCalls(AutoScalingPort autoScaling, ComputeCalls compute) {
    static final String PREFIX = "eks-";

    QueryService service() {
        AttachmentCalls attachments = new AttachmentCalls(compute.backend());
        return new QueryService(Map.of(
                "DescribeAutoScalingGroups",
                this::groups,
                "DescribeScalingActivities",
                this::activities,
                "UpdateAutoScalingGroup",
                compute::updateScalingGroup,
                "TerminateInstanceInAutoScalingGroup",
                compute::terminate,
                "DescribeLifecycleHooks",
                attachments::hooks,
                "DescribePolicies",
                attachments::policies,
                "DescribeScheduledActions",
                attachments::scheduledActions,
                "AttachLoadBalancers",
                asked -> attachments.attach(
                        asked, TrafficSource.Kind.CLASSIC_LOAD_BALANCER, "LoadBalancerNames.member.1"),
                "AttachLoadBalancerTargetGroups",
                asked -> attachments.attach(asked, TrafficSource.Kind.TARGET_GROUP, "TargetGroupARNs.member.1"),
                "AttachTrafficSources",
                asked -> attachments.attach(asked, TrafficSource.Kind.OTHER, "TrafficSources.member.1.Identifier")));
    }

    private ObjectNode groups(JsonNode input) {
        String name = WireTrees.required(input, "AutoScalingGroupNames.member.1");
        if (!name.startsWith(PREFIX)) {
            return compute.scalingGroups(name);
        }
        return WireTrees.object(
                "AutoScalingGroups",
                WireTrees.each(
                        named(name),
                        group -> WireTrees.object(
                                        "AutoScalingGroupName",
                                        name,
                                        "DesiredCapacity",
                                        group.desiredCapacity(),
                                        "Instances",
                                        WireTrees.each(group.instances(), AutoScalingCalls::shape))
                                .<ObjectNode>setAll(new AttachmentCalls(compute.backend()).fields(name))));
    }

    private ObjectNode activities(JsonNode input) {
        List<String> failures = named(WireTrees.required(input, "AutoScalingGroupName")).stream()
                .flatMap(group -> group.launchFailures().stream())
                .toList();
        return WireTrees.object(
                "Activities",
                WireTrees.each(
                        failures,
                        why -> WireTrees.object(
                                "Description",
                                "Launching a new EC2 instance",
                                "StatusCode",
                                "Failed",
                                "StatusMessage",
                                why)));
    }

    private List<ScalingGroup> named(String name) {
        return autoScaling.scalingGroup(name.substring(PREFIX.length())).stream()
                .toList();
    }

    private static ObjectNode shape(ScalingGroup.Member instance) {
        return WireTrees.object(
                "InstanceId",
                instance.id(),
                "AvailabilityZone",
                instance.zone(),
                "LifecycleState",
                switch (instance.state()) {
                    case STARTING -> "Pending";
                    case IN_SERVICE -> "InService";
                    case HELD -> "Terminating:Wait";
                    case TERMINATING -> "Terminating";
                });
    }
}
