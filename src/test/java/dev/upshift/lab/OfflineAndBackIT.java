package dev.upshift.lab;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.lab.aws.wire.AwsError;
import dev.upshift.lab.cluster.Await;
import dev.upshift.lab.cluster.LabFleet;
import dev.upshift.lab.cluster.PolicyEngine;
import dev.upshift.lab.tool.Tool;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.kube.Node;
import dev.upshift.port.RequestToken;
import dev.upshift.sandbox.spec.BudgetSpec;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.Fault;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.Timing;
import dev.upshift.sandbox.spec.WorkloadSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * The packaged tool, with only the least roles, meets one failure after another on its way from 1.31 to 1.34 and back
 * to 1.33. Throughout, the cluster has a webhook on Secrets that fails closed, and whose pods need the autoscaler.
 */
class OfflineAndBackIT {
    private static final String APPLY = " " + Lab.BRISKLY + " " + Lab.AS_OF;
    private static final String CLUSTER = " --cluster shop " + Lab.AS_OF;
    private static final String PLAN_OFFLINE =
            "plan upgrade --to 1.33 --strategy offline --test-node-after 1.32" + CLUSTER;
    private static final String UPGRADE_CALL = "eks:UpdateClusterVersion";
    private static final String DOWN = "Still down because of Upshift:";
    private static final String LEASE = "/apis/coordination.k8s.io/v1/namespaces/kube-system/leases/upshift";
    private static final Nodegroup.Scaling PLANNED = new Nodegroup.Scaling(1, 4, 2);
    private static final Nodegroup.Scaling GROWN = new Nodegroup.Scaling(1, 4, 3);

    private static final ClusterSpec SHOP = ClusterSpec.cluster("shop", "1.31")
            .zones(2)
            // A forced update waits this long on each node before it overrides a PDB.
            .timing(Timing.DRAIN_LIMIT, Duration.ofSeconds(2))
            .with(GroupSpec.named("general").sizes(1, 4, 2))
            .with(WorkloadSpec.deployment("shop", "web").replicas(3))
            .with(BudgetSpec.named("shop", "web").minAvailable("2"))
            .claim("shop", "disk", ClusterSpec.zone(1))
            .with(WorkloadSpec.deployment("shop", "db").replicas(1).claim("disk"))
            .with(WorkloadSpec.deployment("kube-system", "autoscaler")
                    .replicas(1)
                    .image("registry.example/autoscaling/cluster-autoscaler:latest"))
            .with(WorkloadSpec.deployment("policy", "engine").label(LabFleet.NEEDS_APP, "autoscaler"))
            .with(BudgetSpec.named("policy", "engine").minAvailable("1"));

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    private Path folder;

    private Lab lab;
    private PolicyEngine policy;
    private Tool tool;

    @BeforeEach
    void start() {
        lab = Lab.start(SHOP, folder);
        lab.grantRightsToApply();
        policy = new PolicyEngine(lab.controlPlane(), "policy", "engine");
        tool = lab.tool("operator");
    }

    @AfterEach
    void stop() {
        if (lab != null) {
            try (PolicyEngine engine = policy) {
                lab.close();
            }
        }
    }

    @Test
    void noFailureStrandsTheCluster() throws IOException {
        tool.run(PLAN_OFFLINE + " --save lost.json").expect(0);
        aDeadlineThatIsTooShortStartsNoOutage();
        String restore = aFailureAtZeroNodesSaysWhatIsDown();
        thePrintedCommandNeedsNoPlanAndNoLease(restore);

        tool.run(PLAN_OFFLINE + " --save offline.json").expect(0);
        aColleagueGrowsTheGroup();
        String goOn = sigtermAtZeroNodesSaysWhatIsDown();
        aRunThatIsKilledAtZeroNodesIsResumed(goOn);

        anUpgradeFailsAtKubeProxy();
        theRollbackSaysWhetherTheShopRecovered();

        tool.run("capacity probe --cluster shop --yes").expect(0);
        assertThat(tool.run("doctor --cluster shop -o json").expect(0).json().path("findings"))
                .isEmpty();
    }

    private void aDeadlineThatIsTooShortStartsNoOutage() {
        List<String> before = nodeNames();

        Tool.Result paused = tool.run("apply lost.json --deadline 10m" + APPLY).expect(5);

        assertThat(words(paused))
                .contains("starts an outage only if it can end before the deadline")
                .doesNotContain("Restore:");
        assertThat(nodeNames()).isEqualTo(before);
        requireServingAt("1.31", PLANNED);
    }

    private String aFailureAtZeroNodesSaysWhatIsDown() {
        lab.aws().faults().fail(UPGRADE_CALL, 1, new AwsError(400, "InvalidParameterException", "No."));

        Tool.Result failed = tool.run("apply lost.json" + APPLY).expect(1);

        requireOutageTold(failed);
        // Without this, the case would pass even if the API server never called the webhook.
        policy.setFailurePolicy("Fail");
        Await.until("the webhook to refuse Secrets", () -> !policy.admitsSecrets());
        policy.setFailurePolicy("Ignore");
        return printed("Restore:", failed);
    }

    private void thePrintedCommandNeedsNoPlanAndNoLease(String restore) {
        lab.controlPlane().api().send("DELETE", LEASE, null).require();
        Tool elsewhere = lab.tool("colleague");
        assertThat(elsewhere.run("status --cluster shop").expect(0).out()).contains(DOWN);
        assertThat(restore).startsWith("apply --abandon --cluster shop");

        assertThat(words(elsewhere.run(restore).expect(0)))
                .contains("The temporary changes are undone")
                .doesNotContain("Restore:");

        requireServingAt("1.31", PLANNED);
    }

    private void aColleagueGrowsTheGroup() {
        lab.eks().scaleNodegroup("general", GROWN, new RequestToken("colleague"));
        Await.until("the group to grow", () -> nodeNames().size() == GROWN.desired() && lab.ask(LabFleet::hasSettled));
    }

    private String sigtermAtZeroNodesSaysWhatIsDown() {
        lab.aws().faults().fail(UPGRADE_CALL, 10_000, new AwsError(409, "ResourceInUseException", "busy"));
        try (Tool.Run run = tool.start("apply offline.json" + APPLY)) {
            run.await("the refusal", () -> run.process().logTail().contains("still busy"));

            run.process().terminate();

            Tool.Result stopped = run.result().expect(5);
            lab.aws().faults().clear();
            requireOutageTold(stopped);
            assertThat(printed("Restore:", stopped)).startsWith("apply --abandon --cluster shop");
            return printed("Go on:", stopped);
        }
    }

    private void aRunThatIsKilledAtZeroNodesIsResumed(String goOn) {
        try (Tool.Run run = tool.start(goOn)) {
            run.await(
                    "the control plane upgrade",
                    () -> !lab.updates(UpdateSubject.CLUSTER).isEmpty());
        }
        assertThat(nodeNames()).isEmpty();

        assertThat(words(tool.run(goOn).expect(0))).doesNotContain("Restore:");

        requireServingAt("1.33", GROWN);
    }

    private void anUpgradeFailsAtKubeProxy() {
        // Forced, so that the short drain limit cannot fail the nodes' update on a busy machine.
        tool.run("plan upgrade --to 1.34 --force-nodegroup general --save broken.json" + CLUSTER)
                .expect(0);
        try (Tool.Run run = tool.start("apply broken.json" + APPLY)) {
            run.await(
                    "the nodes' update", () -> lab.ask(LabFleet::nodes).stream().anyMatch(Node::cordoned));
            lab.faults().add(Fault.ADDON_FAILS_MIDWAY);
            assertThat(words(run.result().expect(1))).containsPattern("Error: .*kube-proxy");
        }
        lab.faults().clear();
        assertThat(kubeProxyImage()).contains(":v1.34.");
        assertThat(lab.eks().addon("kube-proxy").orElseThrow().version().toString())
                .startsWith("v1.33.");
    }

    private void theRollbackSaysWhetherTheShopRecovered() throws IOException {
        List<String> upgraded = nodeNames();
        // The new nodes are the cause for web. For db they are not, so no rollback helps it.
        lab.crash((app, node) -> app.equals("db") || (app.equals("web") && upgraded.contains(node)));
        Await.until(
                "the PDB to be used up",
                () -> lab.controlPlane()
                                .api()
                                .find("/apis/policy/v1/namespaces/shop/poddisruptionbudgets/web")
                                .orElseThrow()
                                .at("/status/currentHealthy")
                                .asInt()
                        == 0);
        Files.writeString(tool.folder().resolve("upshift.yaml"), "timeouts: {settle: 5s}");
        String plan = "plan rollback --save back.json" + CLUSTER;

        assertThat(words(tool.run(plan).expect(3))).contains("crashing-pod-holds-budget", "--force-nodegroup general");
        tool.run(plan + " --force-nodegroup general").expect(0);
        String apply = "apply back.json --supersede" + APPLY;

        assertThat(words(tool.run(apply).expect(1)))
                .containsSubsequence("Update add-on kube-proxy", "rollback/control-plane")
                .contains(
                        "The cluster is back at 1.33, but the applications have not recovered. Still unhealthy: Deployment shop/db.");
        lab.crash((app, node) -> false);
        requireServingAt("1.33", GROWN);
        assertThat(kubeProxyImage()).contains(":v1.33.");
        assertThat(words(tool.run(apply).expect(0))).contains("The applications have recovered");
    }

    private void requireOutageTold(Tool.Result result) {
        assertThat(nodeNames()).isEmpty();
        assertThat(autoscalerReplicas()).isZero();
        assertThat(policy.failsClosed()).isFalse();
        assertThat(words(result)).contains(DOWN);
        assertThat(words(result).substring(words(result).indexOf(DOWN)))
                .contains("general", "kube-system/autoscaler", PolicyEngine.WEBHOOK);
    }

    private void requireServingAt(String version, Nodegroup.Scaling sizes) {
        assertThat(lab.eks().nodegroup("general").orElseThrow().scaling()).isEqualTo(sizes);
        assertThat(lab.controlPlane().serving()).contains(KubeVersion.parse(version));
        assertThat(lab.ask(LabFleet::nodes))
                .hasSize(sizes.desired())
                .allMatch(node ->
                        node.ready() && !node.cordoned() && node.kubelet().equals(KubeVersion.parse(version)));
        assertThat(autoscalerReplicas()).isOne();
        assertThat(policy.failsClosed()).isTrue();
        Await.until("every pod to be Ready", () -> lab.ask(LabFleet::hasSettled));
        Await.until("the webhook to admit Secrets", policy::admitsSecrets);
    }

    private List<String> nodeNames() {
        return lab.ask(LabFleet::nodes).stream().map(Node::name).toList();
    }

    private int autoscalerReplicas() {
        return lab.controlPlane()
                .api()
                .find("/apis/apps/v1/namespaces/kube-system/deployments/autoscaler")
                .orElseThrow()
                .at("/spec/replicas")
                .asInt();
    }

    private String kubeProxyImage() {
        return lab.ask(fleet -> fleet.addon("kube-proxy")).orElseThrow().image().reference();
    }

    /** The arguments of the command that was printed after this label. */
    private static String printed(String label, Tool.Result result) {
        assertThat(result.all()).contains(label);
        String line = result.all()
                .substring(result.all().lastIndexOf(label))
                .lines()
                .findFirst()
                .orElseThrow();
        return line.replaceFirst(label + " +upshift ", "");
    }

    /** The output, whatever its line breaks. */
    private static String words(Tool.Result result) {
        return (result.err() + result.out()).replaceAll("\\s+", " ");
    }
}
