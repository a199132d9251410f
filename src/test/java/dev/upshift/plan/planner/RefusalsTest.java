package dev.upshift.plan.planner;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.Names;
import dev.upshift.model.Owner;
import dev.upshift.model.Problem;
import dev.upshift.model.Reason;
import dev.upshift.model.Source;
import dev.upshift.model.aws.AmiType;
import dev.upshift.model.settings.Strategy;
import dev.upshift.plan.Consent;
import dev.upshift.plan.planner.addon.AddonAdoptionTest;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RefusalsTest {
    private static final AmiType AL2 = new AmiType("AL2_x86_64");

    @ParameterizedTest
    @CsvSource({"31, a rollback", "3, a rollback", "32, nothing to upgrade", "38, does not offer"})
    void aTargetThatIsNoUpgradeIsRefusedWithTheOnesThatAre(int target, String message) {
        Problem problem = PlanRequest.on(Shop.at(32).group("general", 1)).refusalTo(target);

        assertThat(problem.reason()).isEqualTo(Reason.BAD_TARGET_VERSION);
        assertThat(problem.message()).contains(message);
        assertThat(problem.fix()).contains("1.33, 1.34, 1.35, 1.36 and 1.37");
    }

    @Test
    void withoutEksListOfVersionsItsBuildsVouchForOneThatTheCatalogLacks() {
        Shop shop = Shop.at(37)
                .without(DefaultAddon.COREDNS)
                .without(DefaultAddon.VPC_CNI)
                .unread(Source.of(Source.Type.CLUSTER_VERSIONS), "eks:DescribeClusterVersions");

        assertThat(PlanRequest.on(shop).to(38).findings())
                .extracting(each -> each.rule().text())
                .containsExactly("target-beyond-catalog");
        assertThat(PlanRequest.on(shop).refusalTo(50).reason()).isEqualTo(Reason.BAD_TARGET_VERSION);
    }

    @ParameterizedTest
    @CsvSource({"PODS", "BUDGETS", "NODEGROUPS", "ADDON_BUILDS"})
    void anEssentialSourceThatWasNotReadStopsPlanning(Source.Type type) {
        Problem problem =
                PlanRequest.on(Shop.at(32).unread(Source.of(type), "the:Right")).refusalTo(33);

        assertThat(problem.reason()).isEqualTo(Reason.UNREAD);
        assertThat(problem.message()).contains(Names.of(type) + ": access denied");
        assertThat(problem.fix()).startsWith("Grant the:Right");
    }

    @Test
    void allBlockersComeAtOnce() {
        Shop shop = Shop.at(32)
                .group("legacy", 1, 32, AL2)
                .group("baked", 1, 32, AmiType.CUSTOM)
                .addon("niche", "v1.0.0")
                .offering(List.of(Offers.build("niche", "v1.0.0", 30, 33)))
                .selfManaged(
                        DefaultAddon.VPC_CNI,
                        "v1.19.2",
                        Owner.UPSHIFT,
                        AddonAdoptionTest.setting("containers.sidecar", true));

        Problem problem = PlanRequest.on(shop).refusalTo(34);

        assertThat(problem.reason()).isEqualTo(Reason.BLOCKED);
        assertThat(problem.findings())
                .extracting(finding -> finding.rule().text() + " " + finding.hop())
                .containsExactlyInAnyOrder(
                        "amazon-linux-2 1.33",
                        "custom-ami-unnamed 1.33",
                        "custom-ami-unnamed 1.34",
                        "no-addon-build 1.34",
                        "addon-setting-lost null");
    }

    @Test
    void aStrategyThatNothingBlocksIsSuggestedAndTheBlockedOneIsMarkedInTheCosts() {
        PlanRequest request = PlanRequest.on(Shop.at(32).group("baked", 1, 32, AmiType.CUSTOM))
                .ami("baked", 34, "ami-34");

        assertThat(request.refusalTo(34).fix()).contains("--strategy skew");
        assertThat(request.by(Strategy.SKEW).to(34).costs().get(0).obstacle()).contains("update to 1.33");
    }

    @ParameterizedTest
    @CsvSource({
        "FORCE_NODEGROUP, genral, 'Remove the option, or name one of: general.'",
        "FORCE_INSIGHTS, 1.35, 'Remove the option, or name one of: 1.33.'",
        "ACCEPT_LOSS, coredns:corefile, Remove the option.",
        "ALLOW_RESTART, shop/wbe, 'Remove the option, or name one of: shop/web.'"
    })
    void aConsentThatNamesNothingIsRefused(Consent.Kind kind, String name, String fix) {
        Shop shop = Shop.at(32).group("general", 1).onFargate(WorkloadShape.deployment("web", 1), 32);

        Problem problem = PlanRequest.on(shop).consenting(kind, name).refusalTo(33);

        assertThat(problem.reason()).isEqualTo(Reason.BAD_USAGE);
        assertThat(problem.message()).startsWith(new Consent(kind, name).toString());
        assertThat(problem.fix()).isEqualTo(fix);
    }

    @Test
    void settingsThatCannotTakeEffectAreRefusedByTheirKey() {
        assertBadSetting(request().maxUnavailable("genral", 2), "nodegroups.genral names no managed node group");
        assertBadSetting(request().pin("corends", "v1.12.1"), "addons.pins.corends names no add-on");
        assertBadSetting(request().pin("coredns", "v1.12.9"), "does not offer for Kubernetes 1.33");
        assertBadSetting(request().pin("coredns", "v1.13.1-eksbuild.1"), "does not offer for Kubernetes 1.33");
        assertBadSetting(request().pin("vpc-cni", "v1.18.6-eksbuild.1"), "never downgrades an add-on");
        assertBadSetting(request().ami("general", 33, "ami-9"), "created without a launch template");
        assertBadSetting(
                request().template("baked", 33, 9), "version 9 of launch template lt-01, which does not exist");
        assertBadSetting(request().template("baked", 33, 4), "which has no AMI");
    }

    private static PlanRequest request() {
        return PlanRequest.on(Shop.at(32).group("general", 1).group("baked", 1, 32, AmiType.CUSTOM));
    }

    private static void assertBadSetting(PlanRequest request, String message) {
        Problem problem = request.refusalTo(33);
        assertThat(problem.reason()).isEqualTo(Reason.BAD_SETTINGS);
        assertThat(problem.message()).contains(message);
    }
}
