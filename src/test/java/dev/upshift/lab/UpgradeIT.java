package dev.upshift.lab;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.lab.cluster.LabFleet;
import dev.upshift.lab.tool.Tool;
import dev.upshift.model.DefaultAddon;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.kube.Node;
import dev.upshift.sandbox.spec.AddonSpec;
import dev.upshift.sandbox.spec.BudgetSpec;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The packaged tool takes a real control plane from 1.31 to 1.34. */
class UpgradeIT {
    private static final KubeVersion TARGET = KubeVersion.parse("1.34");
    private static final String PLAN = "plan upgrade --cluster shop --to 1.34 --save plan.json " + Lab.AS_OF;
    private static final String APPLY = "apply plan.json " + Lab.BRISKLY + " " + Lab.AS_OF;
    private static final String COREFILE = ".:53 {\n    ready\n    forward . 10.0.0.2\n}\n";

    private final ClusterSpec shop = ClusterSpec.cluster("shop", "1.31")
            .zones(1)
            .with(GroupSpec.named("general").nodes(2))
            .with(AddonSpec.selfManaged(DefaultAddon.COREDNS).setting("corefile", COREFILE))
            .with(WorkloadSpec.deployment("shop", "web").replicas(3))
            .with(BudgetSpec.named("shop", "web").minAvailable("2"))
            .loadBalancer("shop", "web", "web.elb.example.com")
            .fargateProfile("jobs", "jobs")
            .with(WorkloadSpec.deployment("jobs", "worker").replicas(1));

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    private Path folder;

    @Test
    void inLockstepOneStageAtATime() {
        upgrade(3, lab -> {
            Tool tool = lab.tool("operator");
            tool.run(PLAN).expect(0);

            for (String stage : List.of("1.32", "1.33")) {
                tool.run(APPLY).expect(5);
                assertThat(lab.controlPlane().serving()).contains(KubeVersion.parse(stage));
            }
            assertThat(tool.run("status --cluster shop -o json")
                            .expect(0)
                            .json()
                            .at("/unfinishedPlan/stagesDone"))
                    .hasSize(2);
            tool.run(APPLY).expect(0);

            tool.run(Lab.VERIFY + " --cluster shop --plan plan.json").expect(0);
        });
    }

    @Test
    void withSkewThroughAKubeconfigKilledTwiceAndResumedElsewhereWhileASecondApplyIsTurnedAway() {
        upgrade(1, lab -> {
            Path kubeconfig = lab.controlPlane().kubeconfig();
            Tool first = lab.tool("laptop");
            first.run(PLAN + " --strategy skew --kubeconfig", kubeconfig).expect(0);
            killDuring(first, lab, UpdateSubject.CLUSTER);

            Tool second = withOnlyThePlan(lab.tool("bastion"), first);
            killDuring(second, lab, UpdateSubject.nodegroup("general"));

            Tool third = withOnlyThePlan(lab.tool("pipeline"), first);
            Tool rival = withOnlyThePlan(lab.tool("rival"), first);
            try (Tool.Run one = third.start(APPLY + " --all-stages --kubeconfig", kubeconfig);
                    Tool.Run other = rival.start(APPLY + " --all-stages --kubeconfig", kubeconfig)) {
                List<Tool.Result> results = List.of(one.result(), other.result());
                assertThat(results)
                        .extracting(Tool.Result::exit)
                        .as(results::toString)
                        .containsExactlyInAnyOrder(0, 6);
                assertThat(results).allMatch(result -> result.err().contains("The cluster's lock is held by"));
            }
            third.run(Lab.VERIFY + " --plan plan.json --kubeconfig", kubeconfig).expect(0);
            assertThat(lab.aws().tokenReviews().distinctTokensAccepted()).isZero();
        });
    }

    /** Whatever the operator does, the cluster must end at the target, and the shop must have served throughout. */
    private void upgrade(int rolls, Consumer<Lab> operator) {
        try (Lab lab = Lab.start(shop, folder);
                ReadyEndpoints web = new ReadyEndpoints(lab.controlPlane().api(), "shop", "web")) {
            operator.accept(lab);

            assertThat(lab.<Boolean>ask(fleet -> fleet.serves(TARGET))).isTrue();
            assertThat(lab.ask(LabFleet::nodes)).extracting(Node::kubelet).containsOnly(TARGET);
            assertThat(lab.updates(UpdateSubject.CLUSTER)).hasSize(3).noneMatch(Update::hasFailed);
            assertThat(lab.updates(UpdateSubject.nodegroup("general")))
                    .hasSize(rolls)
                    .noneMatch(Update::hasFailed);
            assertThat(lab.ask(fleet -> fleet.addon("coredns"))
                            .orElseThrow()
                            .setting("corefile")
                            .map(JsonNode::asString))
                    .contains(COREFILE);
            assertThat(lab.ask(LabFleet::evictions))
                    .filteredOn(eviction ->
                            eviction.granted() && eviction.pod().name().startsWith("web-"))
                    .hasSizeGreaterThanOrEqualTo(3 * rolls);
            assertThat(web.fewest()).isGreaterThanOrEqualTo(2);
            assertThat(web.pods()).hasSizeGreaterThan(3);
        }
    }

    private static void killDuring(Tool tool, Lab lab, UpdateSubject subject) {
        try (Tool.Run run = tool.start(
                APPLY + " --all-stages --kubeconfig", lab.controlPlane().kubeconfig())) {
            run.await(
                    "an update of " + subject,
                    () -> lab.updates(subject).stream().anyMatch(Update::isRunning));
        }
    }

    private static Tool withOnlyThePlan(Tool elsewhere, Tool planner) {
        try {
            Files.copy(
                    planner.folder().resolve("plan.json"),
                    Files.createDirectories(elsewhere.folder()).resolve("plan.json"));
            return elsewhere;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
