package dev.upshift.sandbox;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.controller.NodePool;
import dev.upshift.model.kube.Node;
import dev.upshift.sandbox.spec.AddonSpec;
import dev.upshift.sandbox.spec.Blueprint;
import dev.upshift.sandbox.spec.BudgetSpec;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.ControllerSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;

/** The built-in sandbox clusters. */
public enum Scenario {
    /** A healthy 1.32 cluster that needs no manual steps. */
    BASIC,
    /** A shop at 1.32 with a bit of everything. */
    DEMO,
    /** At 1.32, with Karpenter 1.2 and its nodes, and the load balancer controller 2.8. */
    CONTROLLERS;

    private static final String COREFILE = """
            .:53 {
                errors
                health
                ready
                kubernetes cluster.local in-addr.arpa ip6.arpa
                forward corp.example 10.0.0.2
                forward . /etc/resolv.conf
                cache 60
                reload
            }
            """;

    public ClusterSpec spec() {
        return switch (this) {
            case BASIC -> basic();
            case DEMO -> shop();
            case CONTROLLERS -> controllers();
        };
    }

    private static ClusterSpec basic() {
        return ClusterSpec.cluster("basic", "1.32")
                .with(GroupSpec.named("general").nodes(3))
                .with(WorkloadSpec.deployment("apps", "web").replicas(3))
                .with(BudgetSpec.named("apps", "web"))
                .loadBalancer("apps", "web", "web.elb.example.com");
    }

    private static ClusterSpec controllers() {
        return ClusterSpec.cluster("controllers", "1.32")
                .with(GroupSpec.named("system").nodes(2))
                .with(ControllerSpec.karpenter("1.2.1", "system").nodePool("default", NodePool.Budget.DEFAULT))
                .with(ControllerSpec.loadBalancerController("2.8.3", "1.8.4"))
                .karpenterNodes("default", 3, "1.32")
                .with(WorkloadSpec.deployment("apps", "web").replicas(3).nodeSelector(Node.NODEPOOL_LABEL, "default"))
                .with(BudgetSpec.named("apps", "web"))
                .loadBalancer("apps", "web", "web.elb.example.com");
    }

    private static ClusterSpec shop() {
        return ClusterSpec.cluster("shop", "1.32")
                .with(GroupSpec.named("system").nodes(3).instanceType("m6i.large"))
                .with(GroupSpec.named("apps").nodes(6).launchTemplate().maxUnavailable(2))
                .with(GroupSpec.named("gpu").nodes(2).gpu())
                .with(AddonSpec.selfManaged(DefaultAddon.COREDNS).setting("corefile", COREFILE))
                .with(AddonSpec.managed("aws-ebs-csi-driver")
                        .role("arn:aws:iam::" + Blueprint.ACCOUNT + ":role/ebs-csi"))
                .with(WorkloadSpec.deployment("shop", "storefront").replicas(6).onNodegroup("apps"))
                .with(BudgetSpec.named("shop", "storefront").minAvailable("4"))
                .with(WorkloadSpec.deployment("shop", "checkout").replicas(3).onNodegroup("apps"))
                .with(BudgetSpec.named("shop", "checkout"))
                .with(WorkloadSpec.statefulSet("shop", "orders-db")
                        .replicas(3)
                        .zonalVolumes()
                        .onNodegroup("apps"))
                .with(BudgetSpec.named("shop", "orders-db"))
                .with(WorkloadSpec.deployment("ml", "recommender").gpu())
                .with(BudgetSpec.named("ml", "recommender"))
                .fargateProfile("billing", "billing")
                .with(WorkloadSpec.deployment("billing", "invoices"))
                .loadBalancer("shop", "storefront", "storefront.elb.example.com");
    }
}
