package dev.upshift.bench;

import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.SandboxDirectory;
import dev.upshift.sandbox.spec.BudgetSpec;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import java.nio.file.Path;

/** Makes the sandbox that {@code bench/rehearse} works on: 30 pods a node, in groups of 50 that roll a node at a time. */
public final class BigCluster {
    private static final int NODES_PER_GROUP = 50;
    private static final int WORKLOADS_PER_GROUP = 140;
    private static final int REPLICAS = 10;

    private BigCluster() {}

    /** Takes the folder, and the number of nodes. */
    public static void main(String[] args) {
        ClusterSpec spec = ClusterSpec.cluster("big", "1.32").freeAddresses(30_000, 30_000, 30_000);
        for (int group = 0; group < Integer.parseInt(args[1]) / NODES_PER_GROUP; group++) {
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
        SandboxDirectory.create(Path.of(args[0]), Sandbox.of(spec));
    }
}
