package dev.upshift.plan.planner;

import static dev.upshift.plan.planner.Steps.action;
import static dev.upshift.plan.planner.Steps.ids;
import static dev.upshift.plan.planner.Steps.needs;
import static dev.upshift.plan.planner.Steps.step;
import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.Finding;
import dev.upshift.model.Owner;
import dev.upshift.model.Reason;
import dev.upshift.model.Source;
import dev.upshift.model.aws.AmiType;
import dev.upshift.model.kube.Node;
import dev.upshift.model.settings.Hook;
import dev.upshift.model.settings.Ignore;
import dev.upshift.model.settings.Limit;
import dev.upshift.model.settings.Strategy;
import dev.upshift.plan.Action;
import dev.upshift.plan.Consent;
import dev.upshift.plan.NodeImage;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;
import dev.upshift.plan.StrategyEstimate;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UpgradePlannerTest {
    @Test
    void aStageRunsFromTheHopThroughAddonsNodesAndKubeProxyToVerification() {
        Plan plan = PlanRequest.on(Shop.at(32)
                        .group("general", 3)
                        .group("gpu", 1)
                        .onFargate(WorkloadShape.deployment("web", 2), 32))
                .to(33);

        assertThat(plan.steps())
                .extracting(step -> step.id() + " <- " + step.needs())
                .containsExactly(
                        "1.33/control-plane <- []",
                        "1.33/addon/coredns <- [1.33/control-plane]",
                        "1.33/addon/vpc-cni@1.20 <- [1.33/control-plane]",
                        "1.33/nodegroup/general <- [1.33/addon/coredns, 1.33/addon/vpc-cni@1.20]",
                        "1.33/nodegroup/gpu <- [1.33/addon/coredns, 1.33/addon/vpc-cni@1.20]",
                        "1.33/fargate/shop/web <- [1.33/nodegroup/general, 1.33/nodegroup/gpu]",
                        "1.33/addon/kube-proxy <- [1.33/fargate/shop/web]",
                        "1.33/verify <- [1.33/addon/kube-proxy]");
    }

    @ParameterizedTest
    @CsvSource({
        "LOCKSTEP, 32, 36, 1.33 1.34 1.35 1.36",
        "SKEW, 32, 36, 1.35 1.36",
        "SKEW, 31, 34, 1.34",
        "SKEW, 30, 37, 1.33 1.36 1.37"
    })
    void theStrategyDecidesInWhichStagesNodesRoll(Strategy strategy, int from, int to, String stages) {
        Plan plan =
                PlanRequest.on(Shop.at(from).group("general", 3)).by(strategy).to(to);

        assertThat(plan.stages()).hasSize(to - from);
        assertThat(ids(plan, "/nodegroup/")).map(id -> id.split("/")[0]).containsExactly(stages.split(" "));
    }

    @Test
    void lockstepFirstLevelsManagedAndFargateNodesButNotOthers() {
        Shop shop = Shop.at(32)
                .group("old", 2, 31, Shop.AL2023)
                .onFargate(WorkloadShape.deployment("web", 1), 31)
                .nodes(1, 31, "hybrid");

        Plan plan = PlanRequest.on(shop).to(33);

        assertThat(ids(plan, "catch-up"))
                .containsExactly("1.33/catch-up/nodegroup/old", "1.33/catch-up/fargate/shop/web");
        assertThat(action(plan, "1.33/catch-up/nodegroup/old", Action.RollNodegroup.class)
                        .to())
                .hasToString("1.32");
    }

    @Test
    void skewCatchesUpOnlyWhatTheHopWouldLeaveTooFarBehind() {
        Shop shop = Shop.at(32).group("old", 2, 30, Shop.AL2023).group("older", 2, 29, Shop.AL2023);

        Plan plan = PlanRequest.on(shop).by(Strategy.SKEW).to(33);

        assertThat(ids(plan, "catch-up")).containsExactly("1.33/catch-up/nodegroup/older");
        assertThat(step(plan, "1.33/catch-up/nodegroup/older").why()).contains("4 minor versions behind");
    }

    @Test
    void aGroupThatAFailedRollLeftMixedCountsAsItsOldestNode() {
        Shop shop = Shop.at(32).group("general", 2).nodes(1, 31, Map.of(Node.NODEGROUP_LABEL, "general"));

        Plan plan = PlanRequest.on(shop).to(32);

        assertThat(ids(plan, "")).containsExactly("1.32/nodegroup/general", "1.32/verify");
    }

    @Test
    void everyStrategyIsCosted() {
        Plan plan = PlanRequest.on(
                        Shop.at(32).group("general", 3).group("gpu", 1).group("spare", 0))
                .to(36);

        assertThat(plan.costs())
                .extracting(cost -> cost.strategy() + " " + cost.nodeReplacements() + " " + cost.peakExtraInstances())
                .containsExactly("LOCKSTEP 16 6", "SKEW 8 6", "OFFLINE 4 0");
        assertThat(plan.costs().get(0).time())
                .isEqualTo(plan.steps().stream().map(Step::estimate).reduce(Duration.ZERO, Duration::plus))
                .isGreaterThan(plan.costs().get(1).time());
    }

    @Test
    void rollingGroupsTogetherSavesTimeAndRaisesThePeak() {
        Shop shop = Shop.at(32).group("a", 3).group("b", 3);
        Plan serial = PlanRequest.on(shop).to(33);

        StrategyEstimate together = PlanRequest.on(shop)
                .running(Map.of(Limit.NODEGROUPS, 2), List.of(), List.of())
                .to(33)
                .costs()
                .get(0);

        assertThat(together.peakExtraInstances()).isEqualTo(12);
        assertThat(together.time())
                .isEqualTo(serial.costs()
                        .get(0)
                        .time()
                        .minus(step(serial, "1.33/nodegroup/b").estimate()));
    }

    @Test
    void hooksOpenAndCloseEveryStageInTheirOrder() {
        List<Hook> hooks = List.of(
                hook("silence", Hook.Moment.BEFORE_STAGE),
                hook("backup", Hook.Moment.BEFORE_STAGE),
                hook("smoke", Hook.Moment.VERIFY),
                hook("tell", Hook.Moment.AFTER_STAGE));

        Plan plan =
                PlanRequest.on(Shop.at(32)).running(Map.of(), hooks, List.of()).to(34);

        assertThat(needs(plan, "1.33/hook/tell")).containsExactly("1.33/verify");
        assertThat(needs(plan, "1.34/hook/silence")).containsExactly("1.33/hook/tell");
        assertThat(needs(plan, "1.34/hook/backup")).containsExactly("1.34/hook/silence");
        assertThat(needs(plan, "1.34/control-plane")).containsExactly("1.34/hook/backup");
        assertThat(ids(plan, "smoke")).isEmpty();
    }

    @Test
    void eachHopSaysWhichWayBackItEnds() {
        Plan plan = PlanRequest.on(Shop.at(32).upgraded(Duration.ofDays(8))).to(34);
        Plan soonAfter =
                PlanRequest.on(Shop.at(32).upgraded(Duration.ofDays(2))).to(33);

        assertThat(step(plan, "1.33/control-plane").endsWayBack())
                .contains("1.32")
                .doesNotContain("1.31");
        assertThat(step(plan, "1.34/control-plane").endsWayBack())
                .startsWith("A rollback to 1.32 will no longer be possible.");
        assertThat(step(soonAfter, "1.33/control-plane").endsWayBack())
                .startsWith("A rollback to 1.31 will no longer be possible.");
    }

    @Test
    void onlyTheNamedHopIsForced() {
        Plan plan = PlanRequest.on(Shop.at(32))
                .consenting(Consent.Kind.FORCE_INSIGHTS, "v1.34")
                .to(34);

        assertThat(action(plan, "1.33/control-plane", Action.UpgradeControlPlane.class)
                        .force())
                .isFalse();
        assertThat(action(plan, "1.34/control-plane", Action.UpgradeControlPlane.class)
                        .force())
                .isTrue();
    }

    @Test
    void whatTerraformOwnsIsHandedOffWithTheEdit() {
        Plan plan = PlanRequest.on(Shop.at(32).group("general", 3))
                .owner("*", Owner.TERRAFORM)
                .maxUnavailable("general", 2)
                .to(33);

        assertThat(plan.steps())
                .filteredOn(step -> !(step.action() instanceof Action.Handoff))
                .extracting(step -> step.id().text())
                .containsExactly("1.33/verify");
        assertThat(action(plan, "1.33/control-plane", Action.Handoff.class).edit())
                .contains("  version = \"1.33\"");
        assertThat(action(plan, "1.33/addon/coredns", Action.Handoff.class).edit())
                .contains("  addon_version = \"v1.12.1-eksbuild.2\"");
        assertThat(action(plan, "1.33/nodegroup/general", Action.Handoff.class).edit())
                .contains("  version = \"1.33\"", "  release_version = \"1.33.9-20261026\"");
    }

    @Test
    void anUnreadSourceThatIsNotEssentialIsListedAndItsEffectWarnedOf() {
        Shop shop = Shop.at(32)
                .group("general", 1)
                .without(DefaultAddon.KUBE_PROXY)
                .unread(Source.of(Source.Type.AMI_RELEASES), "ssm:GetParameter")
                .unread(Source.of(Source.Type.DEFAULT_ADDONS), "get daemonsets");

        Plan plan = PlanRequest.on(shop).to(34);

        assertThat(plan.unread()).hasSize(2);
        assertThat(plan.findings())
                .extracting(each -> each.rule().text())
                .containsExactly("ami-not-pinned", "addon-unseen");
        assertThat(action(plan, "1.33/nodegroup/general", Action.RollNodegroup.class)
                        .image())
                .isEqualTo(new NodeImage.EksRelease(null, null));
    }

    @Test
    void anIgnoreMarksAWarningButLiftsNoBlocker() {
        List<Ignore> ignores = Stream.of("ami-not-pinned", "amazon-linux-2")
                .map(rule -> new Ignore(rule, null, "known", LocalDate.parse("2027-01-01")))
                .toList();
        PlanRequest request = PlanRequest.on(Shop.at(31).group("old", 1, 31, new AmiType("AL2_x86_64")))
                .running(Map.of(), List.of(), ignores);

        assertThat(request.to(32).findings())
                .singleElement()
                .extracting(Finding::ignored)
                .isNotNull();
        assertThat(request.refusalTo(33).reason()).isEqualTo(Reason.BLOCKED);
    }

    private static Hook hook(String name, Hook.Moment when) {
        return new Hook(name, when, List.of("true"), Duration.ofMinutes(5));
    }
}
