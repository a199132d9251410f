package dev.upshift.plan.planner;

import static dev.upshift.plan.planner.Steps.ids;
import static dev.upshift.plan.planner.Steps.updates;
import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.Owner;
import dev.upshift.plan.Plan;
import org.junit.jupiter.api.Test;

class AddonsPlannerTest {
    @Test
    void addonsAreAdoptedAndUpdatedInOneStageThatTouchesNoNode() {
        Shop shop = Shop.at(33)
                .group("general", 2)
                .addon("kube-proxy", Offers.kubeProxy(32))
                .selfManaged(DefaultAddon.COREDNS, "v1.11.4-eksbuild.2", Owner.UPSHIFT);

        Plan plan = PlanRequest.on(shop).addons();

        assertThat(plan.operation()).isEqualTo(Plan.Operation.ADDONS);
        assertThat(ids(plan, ""))
                .containsExactly(
                        "addons/adopt/coredns", "addons/addon/coredns", "addons/addon/kube-proxy", "addons/verify");
    }

    @Test
    void withNothingToUpdateThePlanOnlyVerifies() {
        assertThat(ids(PlanRequest.on(Shop.at(33)).addons(), "")).containsExactly("addons/verify");
    }

    @Test
    void kubeProxyWaitsForLaggingNodesUnlessItIsPinned() {
        Shop shop = Shop.at(33).group("general", 2, 32, Shop.AL2023).addon("kube-proxy", Offers.kubeProxy(32));

        Plan plan = PlanRequest.on(shop).addons();

        assertThat(updates(plan, "kube-proxy")).isEmpty();
        assertThat(plan.findings()).extracting(each -> each.rule().text()).containsExactly("kube-proxy-waits");
        assertThat(updates(
                        PlanRequest.on(shop)
                                .pin("kube-proxy", Offers.kubeProxy(33))
                                .addons(),
                        "kube-proxy"))
                .hasSize(1);
    }

    @Test
    void anAddonThatEksNoLongerOffersIsLeftWithAWarning() {
        Plan plan = PlanRequest.on(Shop.at(33).addon("withdrawn", "v1.0.0")).addons();

        assertThat(plan.findings())
                .extracting(finding -> finding.severity() + " " + finding.rule().text())
                .containsExactly("WARNING no-addon-build");
    }
}
