package dev.upshift.model.aws.ec2;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Settings that were made directly on a managed node group's Auto Scaling group. EKS does not show them, and deletes
 * them with the node group. The tags and lifecycle hooks that EKS itself puts on every group are left out.
 *
 * @param name of the Auto Scaling group
 * @param options those of {@code aws autoscaling update-auto-scaling-group} that differ from EKS's, with their values
 * @param others scaling policies, scheduled actions and the like, each with its kind and name
 * @param denied the IAM actions that were denied, so that these settings may be incomplete
 */
public record ScalingGroupSettings(
        String nodegroup,
        String name,
        List<TrafficSource> trafficSources,
        List<Tag> tags,
        List<String> suspendedProcesses,
        List<LifecycleHook> lifecycleHooks,
        Map<String, String> options,
        List<String> others,
        List<String> denied) {

    public record Tag(String key, String value, boolean propagateAtLaunch) {}

    /** @param hasMetadata the text itself is not kept, since it can hold anything */
    public record LifecycleHook(
            String name,
            String transition,
            int heartbeatSeconds,
            String defaultResult,
            @Nullable String targetArn,
            @Nullable String roleArn,
            boolean hasMetadata) {}

    /** The settings of an Auto Scaling group that only EKS has changed. */
    public static ScalingGroupSettings untouched(String nodegroup, String name) {
        return new ScalingGroupSettings(
                nodegroup, name, List.of(), List.of(), List.of(), List.of(), Map.of(), List.of(), List.of());
    }

    public ScalingGroupSettings with(TrafficSource attached) {
        List<TrafficSource> all = Stream.concat(trafficSources.stream(), Stream.of(attached))
                .distinct()
                .toList();
        return new ScalingGroupSettings(
                nodegroup, name, all, tags, suspendedProcesses, lifecycleHooks, options, others, denied);
    }
}
