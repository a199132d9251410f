package dev.upshift.plan.planner.addon;

import static dev.upshift.plan.planner.Steps.action;
import static dev.upshift.plan.planner.Steps.ids;
import static dev.upshift.plan.planner.Steps.needs;
import static dev.upshift.plan.planner.Steps.step;
import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.Finding;
import dev.upshift.model.Owner;
import dev.upshift.model.Problem;
import dev.upshift.model.Reason;
import dev.upshift.model.Source;
import dev.upshift.model.Version;
import dev.upshift.model.kube.AddonSetting;
import dev.upshift.plan.Action;
import dev.upshift.plan.Consent;
import dev.upshift.plan.Plan;
import dev.upshift.plan.planner.PlanRequest;
import dev.upshift.plan.planner.Shop;
import dev.upshift.store.Json;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

public class AddonAdoptionTest {
    private static final String COREFILE = ".:53 {\n    ready\n    forward . 10.0.0.2\n}\n";
    private static final AddonSetting EDITED = setting("corefile", COREFILE);

    public static AddonSetting setting(String path, Object value) {
        return new AddonSetting(path, Json.MAPPER.valueToTree(value));
    }

    @Test
    void adoptionComesFirstAtTheNearestBuildAndCarriesOnlyCustomSettings() {
        AddonSetting custom = setting("env.WARM_IP_TARGET", "5");
        Shop shop = Shop.at(32)
                .selfManaged(
                        DefaultAddon.VPC_CNI, "v1.18.3", Owner.UPSHIFT, setting("env.CLUSTER_NAME", "shop"), custom);

        Plan plan = PlanRequest.on(shop).to(33);

        assertThat(step(plan, "1.33/adopt/vpc-cni").action())
                .isEqualTo(new Action.AdoptAddon(
                        DefaultAddon.VPC_CNI,
                        Version.parse("v1.18.6-eksbuild.1"),
                        List.of(custom),
                        List.of(),
                        "arn:role/vpc-cni"));
        assertThat(needs(plan, "1.33/catch-up/addon/vpc-cni@1.19")).containsExactly("1.33/adopt/vpc-cni");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            VPC_CNI    | env.HTTP_PROXY     | "http://secret"        | have no field for it
            VPC_CNI    | containers.sidecar | true                   | have no field for it
            VPC_CNI    | env.WARM_IP_TARGET | {"secretKeyRef": "x"}  | do not accept its value
            KUBE_PROXY | mode               | "secret"               | do not accept its value
            COREDNS    | corefile           | ".:53 { secret }"      | lacks the ready plugin
            """)
    void aSettingThatCannotBeCarriedBlocksUntilItsLossIsAcceptedByName(
            DefaultAddon addon, String path, String json, String reason) {
        Shop shop = Shop.at(32)
                .selfManaged(addon, "latest", Owner.UPSHIFT, new AddonSetting(path, Json.MAPPER.readTree(json)));
        String loss = addon.addonName() + ":" + path;

        List<Finding> blockers = PlanRequest.on(shop).refusalTo(33).findings();
        Plan accepted =
                PlanRequest.on(shop).consenting(Consent.Kind.ACCEPT_LOSS, loss).to(33);

        assertThat(blockers).singleElement().satisfies(finding -> {
            assertThat(finding.summary()).contains(path, reason).doesNotContain("secret");
            assertThat(finding.fix()).contains("--accept-loss " + loss);
        });
        Action.AdoptAddon adoption = action(accepted, "1.33/adopt/" + addon.addonName(), Action.AdoptAddon.class);
        assertThat(adoption.loses()).containsExactly(path);
        assertThat(adoption.carry()).isEmpty();
    }

    @Test
    void customSettingsAreNotCarriedUnchecked() {
        Source schema = Source.of(Source.Type.ADDON_SCHEMA, "coredns");
        Shop custom = Shop.at(32)
                .selfManaged(DefaultAddon.COREDNS, "v1.11.4", Owner.UPSHIFT, EDITED)
                .unread(schema, "eks:Describe");
        Shop stock = Shop.at(32)
                .selfManaged(DefaultAddon.COREDNS, "v1.11.4", Owner.UPSHIFT)
                .unread(schema, "eks:Describe");

        assertThat(PlanRequest.on(custom).refusalTo(33).reason()).isEqualTo(Reason.UNREAD);
        assertThat(ids(PlanRequest.on(stock).to(33), "adopt")).containsExactly("1.33/adopt/coredns");
    }

    @Test
    void anImageNewerThanEveryBuildIsNotAdoptedDownwards() {
        Problem problem = PlanRequest.on(Shop.at(32).selfManaged(DefaultAddon.COREDNS, "v1.12.0", Owner.UPSHIFT))
                .refusalTo(33);

        assertThat(problem.findings())
                .singleElement()
                .extracting(Finding::summary)
                .asString()
                .contains("coredns:v1.12.0");
    }

    @Test
    void aSelfManagedAddonWithAnOwnerIsHandedOffWithItsImage() {
        Shop shop = Shop.at(32).selfManaged(DefaultAddon.KUBE_PROXY, "v1.32.0-minimal-eksbuild.2", Owner.FLUX);

        Plan plan = PlanRequest.on(shop).to(34);

        assertThat(ids(plan, "kube-proxy"))
                .map(id -> action(plan, id, Action.Handoff.class).edit().get(1))
                .map(line -> line.substring(line.lastIndexOf('/') + 1))
                .containsExactly("kube-proxy:v1.33.0-minimal-eksbuild.2", "kube-proxy:v1.34.0-eksbuild.2");
    }

    @Test
    void aHandEditedCorefileOfAManagedCoreDnsGoesWithItsFirstUpdate() {
        Plan plan = PlanRequest.on(Shop.at(32)
                        .running(DefaultAddon.COREDNS, "v1.11.4", Owner.UPSHIFT, EDITED, setting("replicaCount", 5)))
                .to(34);

        assertThat(action(plan, "1.33/addon/coredns", Action.UpdateAddon.class).carry())
                .containsExactly(EDITED);
        assertThat(action(plan, "1.34/addon/coredns", Action.UpdateAddon.class).carry())
                .isEmpty();
    }

    @Test
    void aCorefileThatTheConfigurationValuesHoldIsNotCarriedAgain() {
        for (String values : List.of(
                Json.MAPPER.writeValueAsString(Map.of("corefile", COREFILE)), "corefile: |\n" + COREFILE.indent(2))) {
            Shop shop = Shop.at(32)
                    .addon("coredns", "v1.11.4-eksbuild.2", values)
                    .running(DefaultAddon.COREDNS, "v1.11.4", Owner.UPSHIFT, EDITED);

            assertThat(action(PlanRequest.on(shop).to(33), "1.33/addon/coredns", Action.UpdateAddon.class)
                            .carry())
                    .isEmpty();
        }
    }

    @Test
    void aHandEditedCorefileWithoutTheReadyPluginBlocksTheUpdate() {
        Shop shop = Shop.at(32)
                .running(DefaultAddon.COREDNS, "v1.11.4", Owner.UPSHIFT, setting("corefile", ".:53 {\n # ready\n}"));

        assertThat(PlanRequest.on(shop).refusalTo(33).findings())
                .extracting(each -> each.rule().text())
                .containsExactly("corefile-lacks-ready");
    }
}
