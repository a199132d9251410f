package dev.upshift.plan.planner.addon;

import static dev.upshift.plan.planner.Offers.build;
import static dev.upshift.plan.planner.Steps.ids;
import static dev.upshift.plan.planner.Steps.needs;
import static dev.upshift.plan.planner.Steps.updates;
import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Version;
import dev.upshift.model.aws.AddonVersion;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.settings.Strategy;
import dev.upshift.plan.Plan;
import dev.upshift.plan.planner.Offers;
import dev.upshift.plan.planner.PlanRequest;
import dev.upshift.plan.planner.Shop;
import java.util.List;
import org.junit.jupiter.api.Test;

class AddonTrackTest {
    @Test
    void coreDnsFollowsEachHopAtEksDefault() {
        assertThat(updates(PlanRequest.on(Shop.at(32)).to(36), "coredns"))
                .containsExactly(
                        "1.33/addon/coredns v1.12.1-eksbuild.2",
                        "1.34/addon/coredns v1.12.3-eksbuild.1",
                        "1.35/addon/coredns v1.13.1-eksbuild.1");
    }

    @Test
    void aDefaultOlderThanTheInstalledBuildIsNeverTaken() {
        Shop shop = Shop.at(32)
                .addon("coredns", "v1.11.4-eksbuild.14")
                .offering(List.of(
                        build("coredns", "v1.11.4-eksbuild.20", 32, 33),
                        build("coredns", "v1.11.4-eksbuild.9", 32, 33, 33),
                        build("coredns", "v1.11.4-eksbuild.14", 32, 33)));

        assertThat(updates(PlanRequest.on(shop).to(33), "coredns")).isEmpty();
        assertThat(updates(PlanRequest.on(shop).builds(Settings.Builds.LATEST).to(33), "coredns"))
                .containsExactly("1.33/addon/coredns v1.11.4-eksbuild.20");
    }

    @Test
    void latestStopsShortOfABuildThatALaterHopCouldNotLeave() {
        Shop shop = Shop.at(32)
                .addon("csi", "v1.0.0")
                .offering(List.of(
                        build("csi", "v1.0.0", 32, 34),
                        build("csi", "v1.1.0", 32, 34),
                        build("csi", "v1.2.0", 32, 33)));

        assertThat(updates(PlanRequest.on(shop).builds(Settings.Builds.LATEST).to(34), "csi"))
                .containsExactly("1.33/addon/csi v1.1.0");
    }

    @Test
    void aBuildThatDoesNotFitTheNextVersionMovesBeforeTheHopAndTheCniGoesMinorByMinor() {
        Plan plan = PlanRequest.on(Shop.at(32).addon("vpc-cni", "v1.17.1-eksbuild.1"))
                .to(33);

        assertThat(updates(plan, "vpc-cni"))
                .containsExactly(
                        "1.33/catch-up/addon/vpc-cni@1.18 v1.18.6-eksbuild.1",
                        "1.33/catch-up/addon/vpc-cni@1.19 v1.19.2-eksbuild.1",
                        "1.33/catch-up/addon/vpc-cni@1.20 v1.20.4-eksbuild.1");
        assertThat(needs(plan, "1.33/control-plane")).containsExactly("1.33/catch-up/addon/vpc-cni@1.20");
    }

    @Test
    void whereNoBuildSpansTheHopTheUpdateComesBeforeAnyRoll() {
        Plan plan = PlanRequest.on(Shop.at(34).group("general", 1)).to(35);

        assertThat(needs(plan, "1.35/addon/coredns")).containsExactly("1.35/control-plane");
        assertThat(needs(plan, "1.35/nodegroup/general")).contains("1.35/addon/coredns");
    }

    @Test
    void aPinIsTheFinalBuildAndNoEarlierStagePassesIt() {
        Plan plan = PlanRequest.on(Shop.at(32))
                .pin("vpc-cni", "1.20.4-eksbuild.1")
                .builds(Settings.Builds.LATEST)
                .to(36);
        Plan beyondDefault =
                PlanRequest.on(Shop.at(33)).pin("vpc-cni", "v1.22.0-eksbuild.1").to(34);

        assertThat(updates(plan, "vpc-cni")).containsExactly("1.33/addon/vpc-cni@1.20 v1.20.4-eksbuild.1");
        assertThat(ids(beyondDefault, "vpc-cni")).containsExactly("1.34/addon/vpc-cni@1.21", "1.34/addon/vpc-cni@1.22");
    }

    @Test
    void aPinBelowEveryBuildThatSpansTheHopBlocks() {
        Shop shop = Shop.at(32)
                .addon("csi", "v1.0.0")
                .offering(List.of(
                        build("csi", "v1.0.0", 32, 32),
                        build("csi", "v1.1.0", 33, 33),
                        build("csi", "v1.2.0", 32, 33)));

        assertThat(PlanRequest.on(shop).pin("csi", "v1.1.0").refusalTo(33).findings())
                .singleElement()
                .extracting(Finding::fix)
                .isEqualTo("Pin a later version, or remove the pin.");
    }

    @Test
    void underSkewKubeProxyLagsWithTheNodes() {
        Plan plan = PlanRequest.on(Shop.at(32).group("general", 1))
                .by(Strategy.SKEW)
                .to(36);

        assertThat(ids(plan, "kube-proxy")).containsExactly("1.35/addon/kube-proxy", "1.36/addon/kube-proxy");
        assertThat(needs(plan, "1.35/addon/kube-proxy")).containsExactly("1.35/nodegroup/general");
    }

    @Test
    void aKubeProxyThatWouldFallTooFarBehindCatchesUpAfterTheNodes() {
        Shop shop = Shop.at(32).addon("kube-proxy", Offers.kubeProxy(29)).group("general", 1, 29, Shop.AL2023);

        Plan plan = PlanRequest.on(shop).to(33);

        assertThat(updates(plan, "kube-proxy"))
                .first()
                .isEqualTo("1.33/catch-up/addon/kube-proxy " + Offers.kubeProxy(32));
        assertThat(needs(plan, "1.33/catch-up/addon/kube-proxy")).containsExactly("1.33/catch-up/nodegroup/general");
    }

    @Test
    void aKubeProxyTooOldForNewNodesCatchesUpBeforeThem() {
        Shop shop = Shop.at(32).addon("kube-proxy", Offers.kubeProxy(28)).group("general", 1, 29, Shop.AL2023);

        assertThat(needs(PlanRequest.on(shop).to(33), "1.33/catch-up/nodegroup/general"))
                .containsExactly("1.33/catch-up/addon/kube-proxy");
    }

    @Test
    void addonsThatAreAbsentStayAbsent() {
        Plan plan = PlanRequest.on(Shop.at(32).without(DefaultAddon.KUBE_PROXY).without(DefaultAddon.VPC_CNI))
                .to(33);

        assertThat(ids(plan, "")).containsExactly("1.33/control-plane", "1.33/addon/coredns", "1.33/verify");
    }

    @Test
    void aBuildThatNewlyRequiresConfigurationIsWarnedOf() {
        List<KubeVersion> both = List.of(Offers.minor(32), Offers.minor(33));
        Shop shop = Shop.at(32)
                .addon("otel", "v1.0.0")
                .offering(List.of(
                        build("otel", "v1.0.0", 32, 33),
                        new AddonVersion("otel", Version.parse("v2.0.0"), both, both, true)));

        assertThat(PlanRequest.on(shop).to(33).findings())
                .extracting(each -> each.rule().text())
                .containsExactly("addon-major-version", "addon-values-unchecked", "addon-needs-configuration");
    }
}
