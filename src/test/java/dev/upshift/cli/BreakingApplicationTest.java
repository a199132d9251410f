package dev.upshift.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.ObjectRef;
import dev.upshift.run.Rehearsal;
import dev.upshift.sandbox.spec.BudgetSpec;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import dev.upshift.store.Json;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** {@code rehearse --fault app-breaks}, as a user runs it. */
class BreakingApplicationTest {
    private final ClusterSpec shop = ClusterSpec.cluster("shop", "1.35")
            .with(GroupSpec.named("first").zones(1).nodes(3))
            .with(GroupSpec.named("second").zones(1).nodes(2))
            .with(WorkloadSpec.deployment("mesh-system", "gateway").replicas(9).onNodegroup("first"))
            .with(WorkloadSpec.deployment("shop", "api").replicas(1).onNodegroup("first"))
            .with(WorkloadSpec.deployment("shop", "web").replicas(6).onNodegroup("first"))
            .with(WorkloadSpec.deployment("shop", "idle").replicas(0))
            .with(WorkloadSpec.deployment("shop", "reports").replicas(8).onNodegroup("second"));

    private final ClusterSpec movable = ClusterSpec.cluster("shop", "1.35")
            .with(GroupSpec.named("general").nodes(3))
            .with(WorkloadSpec.deployment("shop", "web").replicas(6));

    @TempDir
    private Path folder;

    private Shell shell;
    private Path plan;

    @Test
    void withoutAPdbEveryPodIsLostAndTheNextNodeGroupIsLeftAlone() {
        plan(shop, "upgrade --to 1.36");

        JsonNode rehearsal = rehearse("-o json").expect(3).json();

        assertThat(rehearsal.at("/stop/step").asString()).isEqualTo("1.36/nodegroup/second");
        assertThat(rehearsal.at("/steps").findValuesAsString("step"))
                .contains("1.36/nodegroup/first")
                .doesNotContain("1.36/nodegroup/second");
        assertThat(rehearsal.at("/stop/problem/findings").findValuesAsString("name"))
                .containsExactly("web");
        assertThat(impactOf(rehearsal))
                .extracting(
                        impact -> impact.workload().path(),
                        Rehearsal.Impact::podsAffected,
                        Rehearsal.Impact::stillReduced)
                .containsExactly("shop/web", 6, true);
        assertThat(rehearse("-o html").expect(3).out()).contains("affects 6 of 6 pods");
    }

    @Test
    void aPdbLimitsTheDamageUntilTheUpdateFails() {
        plan(shop.with(BudgetSpec.named("shop", "web")), "upgrade --to 1.36");

        JsonNode rehearsal = rehearse("-o json").expect(3).json();

        assertThat(rehearsal.at("/stop/step").asString()).isEqualTo("1.36/nodegroup/first");
        assertThat(rehearsal.at("/stop/problem/findings").toString())
                .contains("Deployment shop/web is in CrashLoopBackOff", "Do not relax the PDB")
                .doesNotContain("edit pdb");
        assertThat(impactOf(rehearsal).podsAffected()).isOne();
        // EKS gives up on a node after 15 minutes.
        assertThat(impactOf(rehearsal).reducedService()).isBetween(Duration.ofMinutes(14), Duration.ofMinutes(18));
    }

    @Test
    void aNamedApplicationOnTheLastNodesHoldsBackTheStepAfterThem() {
        plan(shop, "upgrade --to 1.36");

        assertThat(rehearse("--workload shop/reports").expect(3).out().replaceAll("\\s+", " "))
                .contains(
                        "stops at step 1.36/addon/kube-proxy",
                        "Deployment shop/reports cannot run on the new nodes, which affects 8 of 8 pods.");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void comparesTheBlastRadiusWhetherOrNotThePlanHasACanary(boolean hasCanary) {
        plan(movable, "upgrade --to 1.36" + (hasCanary ? " --canary 1" : ""));
        JsonNode rehearsal = rehearse("-o json").expect(3).json();
        JsonNode radius = rehearsal.path("blastRadius");
        assertThat(radius.path("planHasCanary").asBoolean()).isEqualTo(hasCanary);
        assertThat(impactOf(radius.path(hasCanary ? "withCanary" : "withoutCanary")))
                .isEqualTo(impactOf(rehearsal));
        assertThat(impactOf(radius.path("withoutCanary")))
                .extracting(Rehearsal.Impact::podsAffected, Rehearsal.Impact::stillReduced)
                .containsExactly(6, true);
        assertThat(impactOf(radius.path("withCanary")))
                .extracting(Rehearsal.Impact::podsAffected, Rehearsal.Impact::stillReduced)
                .containsExactly(1, false);
        assertThat(radius.at("/withCanary/stop/step").asString())
                .matches("1.36/nodegroup/general/canary/(drain|confirm|soak)");
        assertThat(rehearse("").out())
                .containsPattern("without a canary +6 of 6 +\\d+ minutes, and not over")
                .containsPattern((hasCanary ? "with its canary" : "with --canary 1")
                        + " +1 of 6 +\\d+ minutes?, then recovered");
    }

    @Test
    void comparesAnAmiPatchToo() {
        plan(movable, "nodes --ami-release 1.35.9-20261201");
        JsonNode radius = rehearse("-o json").expect(3).json().path("blastRadius");
        assertThat(impactOf(radius.path("withoutCanary")).podsAffected()).isEqualTo(6);
        assertThat(impactOf(radius.path("withCanary")).podsAffected()).isEqualTo(1);
    }

    @Test
    void knowsTheCanaryOfASelfManagedGroup() {
        new Shell(folder).write("upshift.yaml", "scalingGroups: {own: {launchTemplateVersions: {1.36: 2}}}");
        plan(
                ClusterSpec.cluster("shop", "1.35")
                        .scalingGroup("own", 3)
                        .with(WorkloadSpec.deployment("shop", "web").replicas(6)),
                "upgrade --to 1.36 --canary 1");
        JsonNode radius = rehearse("-o json").expect(3).json().path("blastRadius");
        assertThat(radius.path("planHasCanary").asBoolean()).isTrue();
        assertThat(radius.has("withoutCanary")).isTrue();
    }

    @Test
    void aRehearsalContinuesFromACanaryThatIsInPlace() {
        plan(movable, "upgrade --to 1.36 --canary 1");
        shell.run("apply --yes --until 1.36/nodegroup/general/canary/confirm", plan)
                .expect(5);
        JsonNode rehearsal = shell.run("rehearse -o json", plan).expect(0).json();
        assertThat(rehearsal.path("steps").findValuesAsString("step"))
                .containsSubsequence(
                        "1.36/nodegroup/general/canary/soak",
                        "1.36/nodegroup/general",
                        "1.36/nodegroup/general/canary/delete")
                .doesNotContain("1.36/nodegroup/general/canary/create");
    }

    @Test
    void saysWhyTheOtherPlanCannotBeMade() {
        plan(
                ClusterSpec.cluster("shop", "1.35").autoModeNodes(2).with(WorkloadSpec.deployment("shop", "web")),
                "upgrade --to 1.36");
        JsonNode radius = rehearse("-o json").json().path("blastRadius");
        assertThat(radius.has("withCanary")).isFalse();
        assertThat(radius.path("notCompared").asString()).contains("can have a canary");
        assertThat(rehearse("").out()).contains("No plan with --canary 1 could be made.");
    }

    @ParameterizedTest
    @CsvSource({
        "--fault app-breaks --workload web, has no Deployment",
        "--fault app-breaks --workload shop/idle, has no Ready pod",
        "--workload shop/web, Add --fault app-breaks"
    })
    void refusesAWorkloadThatCannotBreak(String flags, String error) {
        plan(shop, "upgrade --to 1.36");

        assertThat(shell.run("rehearse " + flags, plan).expect(2).error()).contains(error);
    }

    @Test
    void saysSoIfThereIsNoApplicationToChooseOrItNeverMeetsANewNode() {
        plan(
                ClusterSpec.cluster("shop", "1.35")
                        .with(GroupSpec.named("general"))
                        .with(WorkloadSpec.deployment("mesh-system", "gateway")),
                "replace-nodegroup --nodegroup general --instance-types c6i.2xlarge");

        assertThat(rehearse("").expect(2).error()).contains("has nothing to break");
        assertThat(impactOf(rehearse("-o json --workload mesh-system/gateway")
                        .expect(0)
                        .json()))
                .isEqualTo(new Rehearsal.Impact(
                        ObjectRef.of("Deployment", "mesh-system", "gateway"), 2, 0, Duration.ZERO, false));
    }

    private void plan(ClusterSpec spec, String words) {
        shell = new Shell(folder).withSandbox(spec);
        plan = folder.resolve("plan.json");
        shell.run("plan " + words + " --sandbox " + folder.resolve("box"), "--save", plan)
                .expect(0);
    }

    private Shell.Ran rehearse(String flags) {
        return shell.run(("rehearse --fault app-breaks " + flags).strip(), plan);
    }

    private static Rehearsal.Impact impactOf(JsonNode rehearsal) {
        return Json.MAPPER.treeToValue(rehearsal.path("impact"), Rehearsal.Impact.class);
    }
}
