package dev.upshift.run.step;

import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.ScalingGroup;
import dev.upshift.port.PortException;
import java.util.Objects;
import java.util.Optional;

/** The size that a node group really has. With Cluster Autoscaler, the one that EKS reports can be out of date. */
final class GroupSize {
    private GroupSize() {}

    /** Never less than the instances that run: EKS would end the others, whatever their PodDisruptionBudgets say. */
    static int of(Nodegroup group, Workbench bench) {
        Optional<ScalingGroup> real;
        try {
            real = bench.ports().ec2().scalingGroup(group.name());
        } catch (PortException e) {
            if (e.kind() != PortException.Kind.DENIED) {
                throw e;
            }
            real = Optional.empty();
        }
        int reported = group.scaling().desired();
        return real.map(found ->
                        Math.max(Objects.requireNonNullElse(found.desiredCapacity(), reported), running(found)))
                .orElseGet(() -> Math.max(reported, (int) bench.world().nodes().stream()
                        .filter(node -> node.isIn(group.name()))
                        .count()));
    }

    private static int running(ScalingGroup group) {
        return (int) group.instances().stream()
                .filter(instance -> instance.state() == ScalingGroup.State.IN_SERVICE
                        || instance.state() == ScalingGroup.State.STARTING)
                .count();
    }
}
