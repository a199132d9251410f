package dev.upshift.plan.planner.node;

import static dev.upshift.plan.planner.Steps.action;
import static dev.upshift.plan.planner.Steps.ids;
import static dev.upshift.plan.planner.Steps.step;
import static dev.upshift.plan.planner.WorkloadShape.deployment;
import static dev.upshift.plan.planner.WorkloadShape.statefulSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Workload;
import dev.upshift.model.settings.Strategy;
import dev.upshift.plan.Action;
import dev.upshift.plan.Consent;
import dev.upshift.plan.Origin;
import dev.upshift.plan.Plan;
import dev.upshift.plan.planner.Offers;
import dev.upshift.plan.planner.PlanRequest;
import dev.upshift.plan.planner.Shop;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OtherComputeTest {
    private static final String WEB = "1.33/fargate/shop/web";

    @Test
    void aFargateWorkloadThatSurgesIsRestartedEvenUnderATightBudget() {
        Plan plan = PlanRequest.on(Shop.at(32)
                        .onFargate(deployment("web", 2).ownedBy(Owner.HELM), 32)
                        .budget("web", 2))
                .to(33);

        assertThat(step(plan, WEB).action())
                .isEqualTo(new Action.RestartWorkload(ObjectRef.of("Deployment", "shop", "web"), Offers.minor(33)));
        assertThat(step(plan, WEB).disrupts())
                .isEqualTo("Replaces 2 pods; each new pod is Ready before an old one is terminated.");
    }

    @Test
    void aRestartThatLosesSomethingIsHandedOffUnlessAllowedByName() {
        Map<Shop, Origin.Hazard> risky = Map.of(
                Shop.at(32).onFargate(deployment("web", 2).emptyDir("cache"), 32), Origin.Hazard.DELETES_EMPTY_DIR,
                Shop.at(32).onFargate(deployment("web", 8), 32).budget("web", 7), Origin.Hazard.EXCEEDS_BUDGET,
                Shop.at(32)
                                .onFargate(deployment("web", 2).style(Workload.Style.RECREATE), 32)
                                .budget("web", 1),
                        Origin.Hazard.EXCEEDS_BUDGET,
                Shop.at(32).onFargate(statefulSet("web", 2), 32).budget("web", 2), Origin.Hazard.EXCEEDS_BUDGET);

        risky.forEach((shop, hazard) -> {
            Plan cautious = PlanRequest.on(shop).to(33);
            Plan allowed = PlanRequest.on(shop)
                    .consenting(Consent.Kind.ALLOW_RESTART, "shop/web")
                    .to(33);

            assertThat(cautious.origin().kubelets().get(0).restartHazards()).containsExactly(hazard);
            assertThat(step(cautious, WEB).action()).isInstanceOf(Action.Handoff.class);
            assertThat(step(cautious, WEB).why()).contains("--allow-restart shop/web");
            assertThat(step(allowed, WEB).action()).isInstanceOf(Action.RestartWorkload.class);
        });
    }

    @Test
    void fargatePodsThatNoRolloutWouldReplaceAreHandedOff() {
        Shop shop = Shop.at(32)
                .onFargate(deployment("paused", 1).paused(), 32)
                .onFargate(statefulSet("manual", 1).style(Workload.Style.MANUAL), 32)
                .nodes(1, 32, "fargate")
                .pod("bare", null)
                .nodes(1, 32, "fargate")
                .pod("report-x", ObjectRef.of("Job", "shop", "report"));

        Plan plan = PlanRequest.on(shop).to(33);

        assertThat(firstLine(plan, "paused")).isEqualTo("kubectl -n shop rollout resume deployment/paused");
        assertThat(firstLine(plan, "manual")).startsWith("Delete each pod of StatefulSet shop/manual");
        assertThat(firstLine(plan, "bare")).isEqualTo("kubectl -n shop delete pod/bare");
        assertThat(firstLine(plan, "report")).startsWith("Let the running pods of Job shop/report finish");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ARGO_CD", "FLUX", "TERRAFORM"})
    void aFargateWorkloadFromGitIsRestartedUnlessTheSettingsNameItsOwner(Owner marked) {
        Shop shop = Shop.at(32).onFargate(deployment("web", 2).ownedBy(marked), 32);

        assertThat(step(PlanRequest.on(shop).to(33), WEB).action()).isInstanceOf(Action.RestartWorkload.class);
        assertThat(action(
                                PlanRequest.on(shop)
                                        .owner("Deployment/shop/*", Owner.ARGO_CD)
                                        .to(33),
                                WEB,
                                Action.Handoff.class)
                        .owner())
                .isEqualTo(Owner.ARGO_CD);
        assertThat(step(
                                PlanRequest.on(shop)
                                        .owner("Deployment/shop/*", Owner.UPSHIFT)
                                        .to(33),
                                WEB)
                        .action())
                .isInstanceOf(Action.RestartWorkload.class);
    }

    @Test
    void fargateWorkloadsOfOneNameAreToldApartByKind() {
        Plan plan = PlanRequest.on(
                        Shop.at(32).onFargate(deployment("web", 1), 32).onFargate(statefulSet("web", 1), 32))
                .to(33);

        assertThat(ids(plan, "fargate")).containsExactly(WEB + "/deployment", WEB + "/statefulset");
    }

    @Test
    void underSkewAutoModeIsAwaitedAtEveryHopAndOtherNodesAreHandedOffOnlyWhenTheyMust() {
        Shop shop = Shop.at(32)
                .nodes(2, 32, "auto")
                .nodes(1, 30, "hybrid")
                .nodes(1, 32, Map.of())
                .nodes(3, 32, Map.of(Node.NODEPOOL_LABEL, "default"));

        Plan plan = PlanRequest.on(shop).by(Strategy.SKEW).to(34);

        assertThat(plan.steps())
                .filteredOn(step -> step.action() instanceof Action.AwaitNodes)
                .extracting(step -> step.id().text())
                .containsExactly("1.33/nodes/auto-mode", "1.34/nodes/auto-mode");
        assertThat(plan.steps())
                .filteredOn(step -> step.action() instanceof Action.Handoff)
                .extracting(step -> step.id().text())
                .containsExactly(
                        "1.33/nodes/hybrid", "1.34/karpenter/default", "1.34/nodes/hybrid", "1.34/nodes/self-managed");
        assertThat(plan.findings())
                .extracting(finding -> finding.rule().text() + " " + finding.object())
                .containsExactly("nodes-replaced-unasked Nodes auto-mode", "nodes-replaced-unasked NodePool default");
    }

    @Test
    void nodesLabelledWithAGroupThatEksDoesNotListAreHandedOff() {
        Plan plan = PlanRequest.on(Shop.at(32).nodes(1, 32, Map.of(Node.NODEGROUP_LABEL, "ghost")))
                .to(33);

        assertThat(action(plan, "1.33/nodegroup/ghost", Action.Handoff.class).owner())
                .isEqualTo(Owner.OPERATOR);
    }

    private static String firstLine(Plan plan, String workload) {
        return action(plan, "1.33/fargate/shop/" + workload, Action.Handoff.class)
                .edit()
                .get(0);
    }
}
