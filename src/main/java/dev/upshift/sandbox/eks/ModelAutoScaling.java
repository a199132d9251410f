package dev.upshift.sandbox.eks;

import dev.upshift.model.aws.ec2.ScalingGroup;
import dev.upshift.model.aws.ec2.ScalingGroupSettings;
import dev.upshift.model.aws.ec2.SelfManagedGroup;
import dev.upshift.model.aws.ec2.TrafficSource;
import dev.upshift.port.AutoScalingPort;
import dev.upshift.port.ElbPort;
import dev.upshift.sandbox.spec.Fault;
import dev.upshift.sandbox.spec.Timing;
import java.util.Optional;
import java.util.Set;

/** The model's Auto Scaling and Elastic Load Balancing APIs. */
record ModelAutoScaling(
        EksModel model, Account account, Machines machines, Lifecycles lifecycles, SelfManagedModel selfManaged)
        implements AutoScalingPort.Writer, ElbPort {
    @Override
    public Optional<ScalingGroup> scalingGroup(String nodegroup) {
        return model.call(() -> Optional.ofNullable(account.nodegroups.get(nodegroup))
                .map(group -> new ScalingGroup(
                        nodegroup,
                        "eks-" + nodegroup,
                        machines.of(nodegroup).stream()
                                .map(instance -> new ScalingGroup.Member(
                                        Hardware.instanceId(instance.name()),
                                        machines.zoneOf(instance),
                                        stateOf(instance)))
                                .toList(),
                        machines.lastLaunchFailure(nodegroup).stream().toList(),
                        group.scaling().desired())));
    }

    /**
     * In a node group update, EKS drains a node before it terminates it, so only scaling in triggers the lifecycle
     * hook.
     */
    private ScalingGroup.State stateOf(Instance instance) {
        if (instance.isLeaving() && account.resizing.contains(instance.group())) {
            return ScalingGroup.State.HELD;
        }
        return account.hasPassed(Timing.NODE_BOOT, instance.since()) || instance.stage() != Instance.Stage.BOOTING
                ? ScalingGroup.State.IN_SERVICE
                : ScalingGroup.State.STARTING;
    }

    @Override
    public Optional<ScalingGroupSettings> scalingGroupSettings(String nodegroup) {
        return model.call(() ->
                Optional.of(nodegroup).filter(account.nodegroups::containsKey).map(lifecycles::scalingGroupOf));
    }

    @Override
    public void attach(String scalingGroup, TrafficSource source) {
        model.run(() -> lifecycles.attach(scalingGroup, source));
    }

    @Override
    public Optional<SelfManagedGroup> selfManagedGroup(String name) {
        return model.call(() -> Optional.ofNullable(account.fleets.get(name)).map(AccountResources.Fleet::group));
    }

    /** A target group of pods has every pod, which is all that a check of some pods can see. */
    @Override
    public Set<String> healthyTargets(String targetGroupArn) {
        return model.call(() -> lifecycles
                .instanceTargets(targetGroupArn)
                .orElseGet(() ->
                        account.conditions.has(Fault.TARGETS_UNHEALTHY) ? Set.of() : account.fleet.readyAddresses()));
    }

    @Override
    public void configureSelfManagedGroup(String name, long templateVersion, int max, int desired) {
        model.run(() -> selfManaged.configure(name, templateVersion, max, desired));
    }

    @Override
    public void terminate(String instanceId, boolean shrinks) {
        model.run(() -> selfManaged.terminate(instanceId, shrinks));
    }
}
