package dev.upshift.proof.window;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.controller.NodePool;
import dev.upshift.model.kube.Node;
import dev.upshift.proof.offline.OfflineTest;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.spec.BudgetSpec;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.ControllerSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.Quirks;
import dev.upshift.sandbox.spec.WorkloadSpec;
import java.util.Random;

/** A small generated cluster for a maintenance window. */
public record WindowCluster(
        KubeVersion version,
        boolean karpenter,
        boolean autoscaler,
        boolean webhook,
        boolean fargate,
        boolean launchTemplate,
        boolean quirks) {
    /** Short timeouts, since waiting is most of what a simulated failure costs. */
    public static final String SETTINGS = """
            timeouts: {gate: 3m, settle: 10m, unreachable: 3m, autoMode: 45m, drain: 5m}
            nodegroups:
              general: {maxUnavailable: 2}
            """;

    static WindowCluster from(Random random) {
        return new WindowCluster(
                new KubeVersion(1, 33 + random.nextInt(2)),
                random.nextBoolean(),
                random.nextBoolean(),
                random.nextInt(3) > 0,
                random.nextInt(8) == 0,
                random.nextInt(3) == 0,
                random.nextBoolean());
    }

    Sandbox build() {
        GroupSpec general = GroupSpec.named("general").zones(1).sizes(1, 5, 2);
        ClusterSpec spec = ClusterSpec.cluster("shop", version.toString())
                .zones(2)
                .quirks(quirks ? Quirks.DOCUMENTED : Quirks.NONE)
                .with(launchTemplate ? general.launchTemplate() : general)
                .with(BudgetSpec.named("shop", "web"));
        WorkloadSpec web = WorkloadSpec.deployment("shop", "web").replicas(2);
        if (karpenter) {
            spec.with(GroupSpec.named("system").zones(1).sizes(1, 3, 2))
                    .with(ControllerSpec.karpenter("1.9.2", "system").nodePool("burst", NodePool.Budget.DEFAULT))
                    .karpenterNodes("burst", 2, version.toString());
            web.nodeSelector(Node.NODEPOOL_LABEL, "burst");
        } else if (autoscaler) {
            spec.with(GroupSpec.named("batch").zones(1).sizes(0, 3, 1));
        }
        if (autoscaler) {
            spec.with(WorkloadSpec.deployment("kube-system", "autoscaler")
                    .replicas(1)
                    .image("registry.example/autoscaling/cluster-autoscaler:latest"));
        }
        if (fargate) {
            spec.fargateProfile("jobs", "jobs")
                    .with(WorkloadSpec.deployment("jobs", "worker").replicas(1));
        }
        spec.with(web);
        return webhook ? OfflineTest.guarded(spec) : Sandbox.of(spec);
    }
}
