package dev.upshift.run.step.api;

import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.ec2.ScalingGroup;
import dev.upshift.port.PortException;
import java.util.Objects;
import java.util.Optional;

/** Finds the actual size of a node group. With Cluster Autoscaler, the size that EKS reports can be out of date. */
public final class NodegroupSize {
    private NodegroupSize() {}

    /** Never less than the running instances: EKS would terminate the others, ignoring PodDisruptionBudgets. */
    public static int of(Nodegroup group, StepContext context) {
        Optional<ScalingGroup> real = PortException.unless(
                PortException.Kind.DENIED, () -> context.ports().autoScaling().scalingGroup(group.name()));
        int reported = group.scaling().desired();
        return real.map(found ->
                        Math.max(Objects.requireNonNullElse(found.desiredCapacity(), reported), running(found)))
                .orElseGet(() -> Math.max(
                        reported, context.live().nodesOfGroup(group.name()).size()));
    }

    private static int running(ScalingGroup group) {
        return (int) group.instances().stream()
                .filter(instance -> instance.state() == ScalingGroup.State.IN_SERVICE
                        || instance.state() == ScalingGroup.State.STARTING)
                .count();
    }
}
