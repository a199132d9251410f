package dev.upshift.bench;

import dev.upshift.model.aws.CapacityType;
import dev.upshift.model.aws.ec2.QuotaClass;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.spec.BudgetSpec;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;

/** A large sandbox: 30 pods a node, in groups of 50 that roll a node at a time. */
final class BigCluster {
    private static final int NODES_PER_GROUP = 50;
    private static final int WORKLOADS_PER_GROUP = 140;
    private static final int REPLICAS = 10;

    private BigCluster() {}

    static Sandbox of(int nodes) {
        ClusterSpec spec = ClusterSpec.cluster("big", "1.32").freeAddresses(30_000, 30_000, 30_000);
        for (int group = 0; group < nodes / NODES_PER_GROUP; group++) {
            String name = "group-" + group;
            spec = spec.with(GroupSpec.named(name).nodes(NODES_PER_GROUP));
            for (int workload = 0; workload < WORKLOADS_PER_GROUP; workload++) {
                spec = spec.with(WorkloadSpec.deployment(name, "app-" + workload)
                                .replicas(REPLICAS)
                                .requests(50, 64)
                                .onNodegroup(name))
                        .with(BudgetSpec.named(name, "app-" + workload));
            }
        }
        return Sandbox.of(spec.quota(QuotaClass.STANDARD, CapacityType.ON_DEMAND, 100_000));
    }
}
