package dev.upshift.aws;

import dev.upshift.aws.client.AwsFields;
import dev.upshift.aws.client.Clients;
import dev.upshift.aws.mapping.NodegroupMapper;
import dev.upshift.model.aws.ec2.ScalingGroupSettings;
import dev.upshift.model.aws.ec2.TrafficSource;
import dev.upshift.port.PortException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import software.amazon.awssdk.services.autoscaling.AutoScalingClient;
import software.amazon.awssdk.services.autoscaling.model.AutoScalingGroup;
import software.amazon.awssdk.services.autoscaling.model.LifecycleHook;
import software.amazon.awssdk.services.autoscaling.model.TrafficSourceIdentifier;

/** Reads the resources and settings that users attach directly to the Auto Scaling group of a managed node group. */
record ScalingGroupAttachments(Clients clients) {
    private static final Set<String> EKS_HOOKS = Set.of("Launch-LC-Hook", "Terminate-LC-Hook");

    Optional<ScalingGroupSettings> of(String nodegroup) {
        AutoScalingAdapter groups = new AutoScalingAdapter(clients);
        return groups.nodegroup(nodegroup)
                .flatMap(described -> AutoScalingAdapter.nameOf(described)
                        .flatMap(groups::describe)
                        .map(group -> settings(
                                nodegroup, group, NodegroupMapper.warmPool(described.warmPoolConfig()) != null)));
    }

    void attach(String name, TrafficSource source) {
        switch (source.kind()) {
            case CLASSIC_LOAD_BALANCER ->
                clients.autoScaling(
                        "AttachLoadBalancers",
                        client -> client.attachLoadBalancers(
                                request -> request.autoScalingGroupName(name).loadBalancerNames(source.id())));
            case TARGET_GROUP ->
                clients.autoScaling(
                        "AttachLoadBalancerTargetGroups",
                        client -> client.attachLoadBalancerTargetGroups(
                                request -> request.autoScalingGroupName(name).targetGroupARNs(source.id())));
            case OTHER ->
                clients.autoScaling(
                        "AttachTrafficSources",
                        client -> client.attachTrafficSources(request -> request.autoScalingGroupName(name)
                                .trafficSources(TrafficSourceIdentifier.builder()
                                        .identifier(source.id())
                                        .build())));
        }
    }

    private ScalingGroupSettings settings(String nodegroup, AutoScalingGroup group, boolean warmPoolIsEks) {
        String name = AwsFields.text(group.autoScalingGroupName());
        List<String> denied = new ArrayList<>();
        List<ScalingGroupSettings.LifecycleHook> hooks = ifAllowed(
                "DescribeLifecycleHooks",
                denied,
                client ->
                        client
                                .describeLifecycleHooks(request -> request.autoScalingGroupName(name))
                                .lifecycleHooks()
                                .stream()
                                .filter(hook -> !EKS_HOOKS.contains(AwsFields.text(hook.lifecycleHookName())))
                                .map(ScalingGroupAttachments::hook));
        List<String> others =
                new ArrayList<>(ifAllowed(
                        "DescribePolicies",
                        denied,
                        client -> client
                                .describePoliciesPaginator(request -> request.autoScalingGroupName(name))
                                .scalingPolicies()
                                .stream()
                                .map(policy -> "scaling policy " + policy.policyName())));
        others.addAll(ifAllowed(
                "DescribeScheduledActions",
                denied,
                client -> client
                        .describeScheduledActionsPaginator(request -> request.autoScalingGroupName(name))
                        .scheduledUpdateGroupActions()
                        .stream()
                        .map(action -> "scheduled action " + action.scheduledActionName())));
        if (group.warmPoolConfiguration() != null && !warmPoolIsEks) {
            others.add("a warm pool");
        }
        return new ScalingGroupSettings(
                nodegroup,
                name,
                trafficSources(group),
                group.tags().stream()
                        .filter(tag -> !isFromEks(AwsFields.text(tag.key())))
                        .map(tag -> new ScalingGroupSettings.Tag(
                                AwsFields.text(tag.key()),
                                AwsFields.text(tag.value()),
                                AwsFields.flag(tag.propagateAtLaunch())))
                        .toList(),
                group.suspendedProcesses().stream()
                        .map(process -> AwsFields.text(process.processName()))
                        .sorted()
                        .toList(),
                hooks,
                options(group),
                List.copyOf(others),
                List.copyOf(denied));
    }

    /** Auto Scaling lists load balancers and target groups among the traffic sources too. */
    private static List<TrafficSource> trafficSources(AutoScalingGroup group) {
        Map<String, TrafficSource.Kind> kinds = new TreeMap<>();
        group.trafficSources()
                .forEach(source -> kinds.put(AwsFields.text(source.identifier()), TrafficSource.Kind.OTHER));
        group.loadBalancerNames().forEach(name -> kinds.put(name, TrafficSource.Kind.CLASSIC_LOAD_BALANCER));
        group.targetGroupARNs().forEach(arn -> kinds.put(arn, TrafficSource.Kind.TARGET_GROUP));
        return kinds.entrySet().stream()
                .map(source -> new TrafficSource(source.getValue(), source.getKey()))
                .toList();
    }

    private static Map<String, String> options(AutoScalingGroup group) {
        Map<String, String> options = new TreeMap<>();
        if (AwsFields.number(group.maxInstanceLifetime()) > 0) {
            options.put("--max-instance-lifetime", group.maxInstanceLifetime().toString());
        }
        if (AwsFields.number(group.defaultInstanceWarmup()) > 0) {
            options.put(
                    "--default-instance-warmup", group.defaultInstanceWarmup().toString());
        }
        if (group.healthCheckType() != null && !group.healthCheckType().equals("EC2")) {
            options.put("--health-check-type", group.healthCheckType());
            options.put(
                    "--health-check-grace-period", Integer.toString(AwsFields.number(group.healthCheckGracePeriod())));
        }
        return options;
    }

    private boolean isFromEks(String key) {
        return key.startsWith("aws:")
                || key.startsWith("eks:")
                || Set.of(
                                "kubernetes.io/cluster/" + clients.clusterName(),
                                "k8s.io/cluster-autoscaler/" + clients.clusterName())
                        .contains(key)
                || key.equals("k8s.io/cluster-autoscaler/enabled");
    }

    private static ScalingGroupSettings.LifecycleHook hook(LifecycleHook hook) {
        return new ScalingGroupSettings.LifecycleHook(
                AwsFields.text(hook.lifecycleHookName()),
                AwsFields.text(hook.lifecycleTransition()),
                AwsFields.number(hook.heartbeatTimeout()),
                AwsFields.text(hook.defaultResult()),
                hook.notificationTargetARN(),
                hook.roleARN(),
                !AwsFields.text(hook.notificationMetadata()).isEmpty());
    }

    /** These are only listed in the plan, so a failure must not hide the load balancers. */
    private <T> List<T> ifAllowed(String operation, List<String> denied, Function<AutoScalingClient, Stream<T>> read) {
        return PortException.ifReadable(() -> clients.autoScaling(
                        operation, client -> read.apply(client).toList()))
                .orElseGet(() -> {
                    denied.add("autoscaling:" + operation);
                    return List.of();
                });
    }
}
