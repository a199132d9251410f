package dev.upshift.lab.aws;

import dev.upshift.lab.aws.wire.WireTrees;
import dev.upshift.model.aws.ec2.ScalingGroupSettings;
import dev.upshift.model.aws.ec2.TrafficSource;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Auto Scaling's answers about what is on a managed group's Auto Scaling group, with what EKS itself puts there. */
record AttachmentCalls(Backend backend) {
    ObjectNode fields(String name) {
        ScalingGroupSettings settings = settingsOf(name);
        Stream<ScalingGroupSettings.Tag> fromEks = Stream.of("eks:nodegroup-name", "k8s.io/cluster-autoscaler/enabled")
                .map(key -> new ScalingGroupSettings.Tag(key, "true", true));
        return WireTrees.object(
                "LoadBalancerNames", idsOf(settings, TrafficSource.Kind.CLASSIC_LOAD_BALANCER),
                "TargetGroupARNs", idsOf(settings, TrafficSource.Kind.TARGET_GROUP),
                "TrafficSources",
                        WireTrees.each(
                                settings.trafficSources(), source -> WireTrees.object("Identifier", source.id())),
                "Tags",
                        WireTrees.each(
                                Stream.concat(fromEks, settings.tags().stream()).toList(),
                                tag -> WireTrees.object(
                                        "Key",
                                        tag.key(),
                                        "Value",
                                        tag.value(),
                                        "PropagateAtLaunch",
                                        tag.propagateAtLaunch())),
                "SuspendedProcesses",
                        WireTrees.each(
                                settings.suspendedProcesses(), process -> WireTrees.object("ProcessName", process)),
                "HealthCheckType", settings.options().getOrDefault("--health-check-type", "EC2"),
                "MaxInstanceLifetime", settings.options().get("--max-instance-lifetime"));
    }

    ObjectNode hooks(JsonNode input) {
        Stream<ObjectNode> own = settingsOf(input).lifecycleHooks().stream()
                .map(hook -> WireTrees.object(
                        "LifecycleHookName",
                        hook.name(),
                        "LifecycleTransition",
                        hook.transition(),
                        "HeartbeatTimeout",
                        hook.heartbeatSeconds(),
                        "DefaultResult",
                        hook.defaultResult(),
                        "NotificationTargetARN",
                        hook.targetArn(),
                        "RoleARN",
                        hook.roleArn(),
                        "NotificationMetadata",
                        hook.hasMetadata() ? "secret" : null));
        Stream<ObjectNode> fromEks = Stream.of("Launch-LC-Hook", "Terminate-LC-Hook")
                .map(name -> WireTrees.object("LifecycleHookName", name));
        return WireTrees.object("LifecycleHooks", Stream.concat(fromEks, own).toList());
    }

    ObjectNode policies(JsonNode input) {
        return WireTrees.object("ScalingPolicies", others(input, "scaling policy ", "PolicyName"));
    }

    ObjectNode scheduledActions(JsonNode input) {
        return WireTrees.object(
                "ScheduledUpdateGroupActions", others(input, "scheduled action ", "ScheduledActionName"));
    }

    ObjectNode attach(JsonNode input, TrafficSource.Kind kind, String field) {
        backend.autoScaling()
                .attach(settingsOf(input).name(), new TrafficSource(kind, WireTrees.required(input, field)));
        return WireTrees.object();
    }

    private List<ObjectNode> others(JsonNode input, String kind, String field) {
        return settingsOf(input).others().stream()
                .filter(other -> other.startsWith(kind))
                .map(other -> WireTrees.object(field, other.substring(kind.length())))
                .toList();
    }

    private static List<String> idsOf(ScalingGroupSettings settings, TrafficSource.Kind kind) {
        return settings.trafficSources().stream()
                .filter(source -> source.kind() == kind)
                .map(TrafficSource::id)
                .toList();
    }

    private ScalingGroupSettings settingsOf(JsonNode input) {
        return settingsOf(WireTrees.required(input, "AutoScalingGroupName"));
    }

    private ScalingGroupSettings settingsOf(String name) {
        String nodegroup = name.substring(AutoScalingCalls.PREFIX.length());
        return backend.autoScaling()
                .scalingGroupSettings(nodegroup)
                .orElse(ScalingGroupSettings.untouched(nodegroup, name));
    }
}
