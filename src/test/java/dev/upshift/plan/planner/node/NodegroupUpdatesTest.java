package dev.upshift.plan.planner.node;

import static dev.upshift.plan.planner.Steps.action;
import static dev.upshift.plan.planner.Steps.ids;
import static dev.upshift.plan.planner.Steps.step;
import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.aws.AmiType;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.UpdateConfig;
import dev.upshift.model.kube.Node;
import dev.upshift.plan.Action;
import dev.upshift.plan.Consent;
import dev.upshift.plan.NodeImage;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;
import dev.upshift.plan.StepId;
import dev.upshift.plan.TemporaryChange;
import dev.upshift.plan.planner.Offers;
import dev.upshift.plan.planner.PlanRequest;
import dev.upshift.plan.planner.Shop;
import java.util.Map;
import org.junit.jupiter.api.Test;

class NodegroupUpdatesTest {
    @Test
    void aRollPinsEksReleaseAndIsNotForcedUnlessNamed() {
        Plan plan = PlanRequest.on(Shop.at(32).group("batch", 1).group("general", 3))
                .consenting(Consent.Kind.FORCE_NODEGROUP, "batch")
                .to(33);

        assertThat(step(plan, "1.33/nodegroup/general").action())
                .isEqualTo(new Action.RollNodegroup(
                        "general", Offers.minor(33), new NodeImage.EksRelease("1.33.9-20261026", null), false));
        assertThat(action(plan, "1.33/nodegroup/batch", Action.RollNodegroup.class)
                        .force())
                .isTrue();
        assertThat(step(plan, "1.33/nodegroup/batch").disrupts()).contains("Forced");
    }

    @Test
    void anEmptyGroupIsRolledAndDisruptsNothing() {
        Step roll = step(PlanRequest.on(Shop.at(32).group("spare", 0)).to(33), "1.33/nodegroup/spare");

        assertThat(roll.why()).contains("It is empty");
        assertThat(roll.disrupts()).isNull();
    }

    @Test
    void aRollDisclosesTheDataAndPodsThatItDestroys() {
        Shop shop = Shop.at(32)
                .group("general", 3)
                .pod("cache-1", ObjectRef.of("Deployment", "shop", "cache"), "data")
                .pod("cache-2", ObjectRef.of("Deployment", "shop", "cache"), "data")
                .pod("agent-1", ObjectRef.of("DaemonSet", "shop", "agent"), "tmp")
                .pod("debug", null);

        assertThat(step(PlanRequest.on(shop).to(33), "1.33/nodegroup/general").disrupts())
                .isEqualTo(
                        "Replaces 3 nodes, 1 at a time, with up to 6 extra instances. Evicts 3 pods, respecting PodDisruptionBudgets."
                                + " Deletes the emptyDir data of Deployment shop/cache."
                                + " Pods with no controller are not recreated: shop/debug.");
    }

    @Test
    void aMaxUnavailableSettingBracketsEachRollAndWidensTheSurge() {
        Plan plan = PlanRequest.on(Shop.at(32).group("general", 20))
                .maxUnavailable("general", 8)
                .to(34);

        assertThat(plan.brackets()).hasSize(2);
        TemporaryChange bracket = plan.brackets().get(1);
        assertThat(bracket.body()).containsExactly(new StepId("1.34/nodegroup/general"));
        assertThat(action(plan, bracket.open().text(), Action.SetUpdateConfig.class)
                        .to()
                        .maxUnavailable())
                .isEqualTo(8);
        assertThat(action(plan, bracket.close().text(), Action.SetUpdateConfig.class)
                        .to())
                .isEqualTo(UpdateConfig.EKS_DEFAULT);
        assertThat(plan.origin().nodegroups().get(0).surge()).isEqualTo(8);
    }

    @Test
    void aMaxUnavailableThatTheGroupHasAlreadyNeedsNoBracket() {
        assertThat(PlanRequest.on(Shop.at(32).group("general", 3))
                        .maxUnavailable("general", 1)
                        .to(33)
                        .brackets())
                .isEmpty();
    }

    @Test
    void aNamedAmiGoesIntoACopyOfTheLastNamedTemplateVersion() {
        Plan plan = baked().ami("baked", 33, "ami-33")
                .template("baked", 34, 2)
                .ami("baked", 35, "ami-35")
                .to(35);

        assertThat(ids(plan, "baked"))
                .map(id -> action(plan, id, Action.RollNodegroup.class).image())
                .containsExactly(
                        new NodeImage.CustomAmi("ami-33", new Nodegroup.Template(Shop.TEMPLATE, 1)),
                        new NodeImage.CustomTemplate(new Nodegroup.Template(Shop.TEMPLATE, 2)),
                        new NodeImage.CustomAmi("ami-35", new Nodegroup.Template(Shop.TEMPLATE, 2)));
    }

    @Test
    void anAmiCannotServeTwoVersions() {
        assertThat(baked().template("baked", 33, 1).refusalTo(33).findings())
                .extracting(each -> each.rule().text())
                .containsExactly("custom-ami-unchanged");
        assertThat(baked().template("baked", 33, 2)
                        .ami("baked", 34, "ami-2")
                        .refusalTo(34)
                        .findings())
                .extracting(finding -> finding.rule().text() + " " + finding.hop())
                .containsExactly("custom-ami-unchanged 1.34");
    }

    @Test
    void theNodesOfACustomAmiAreBelievedOverItsGroup() {
        Shop shop =
                Shop.at(32).group("baked", 0, 29, AmiType.CUSTOM).nodes(2, 32, Map.of(Node.NODEGROUP_LABEL, "baked"));

        assertThat(ids(PlanRequest.on(shop).ami("baked", 33, "ami-33").to(33), "baked"))
                .containsExactly("1.33/nodegroup/baked");
    }

    @Test
    void aCustomGroupThatTerraformOwnsNeedsNoNamedImage() {
        Plan plan = baked().owner("Nodegroup/*", Owner.TERRAFORM).to(33);

        assertThat(action(plan, "1.33/nodegroup/baked", Action.Handoff.class).edit())
                .anyMatch(line -> line.contains("kubelet 1.33"));
    }

    private static PlanRequest baked() {
        return PlanRequest.on(Shop.at(32).group("baked", 2, 32, AmiType.CUSTOM));
    }
}
