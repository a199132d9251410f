package dev.upshift.sandbox.eks;

import dev.upshift.model.aws.Nodegroup;
import dev.upshift.sandbox.spec.Timing;
import java.util.List;

/**
 * Simulates Auto Scaling as it brings a node group to its desired size. This continues after EKS reports the update as
 * successful.
 */
record Resizing(Account account, Machines machines, Nodegroup group) {

    /** True once there is nothing left to do. */
    boolean advance() {
        int desired = group.scaling().desired();
        machines.staying(group.name()).stream().skip(desired).forEach(machines::drain);
        for (Instance instance : machines.of(group.name())) {
            if (instance.stage() == Instance.Stage.BOOTING) {
                machines.joinIfBooted(instance);
            } else if (instance.isLeaving()
                    && (account.fleet.evictPods(instance.name(), false).isEmpty()
                            || account.hasPassed(Timing.LIFECYCLE_HOOK, instance.since()))) {
                machines.terminate(instance);
            }
        }
        int staying = machines.staying(group.name()).size();
        while (staying < desired
                && machines.tryLaunch(group, NodegroupModel.launchOf(group)).isEmpty()) {
            staying++;
        }
        List<Instance> instances = machines.of(group.name());
        return instances.size() == desired
                && instances.stream().allMatch(instance -> instance.stage() == Instance.Stage.RUNNING);
    }
}
