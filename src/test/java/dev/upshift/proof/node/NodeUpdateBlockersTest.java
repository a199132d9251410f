package dev.upshift.proof.node;

import static dev.upshift.proof.fixture.Refusal.blockersOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.upshift.app.PlanService;
import dev.upshift.check.Scene;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.aws.UpdateConfig;
import dev.upshift.model.kube.Node;
import dev.upshift.model.settings.RunSettings;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.settings.Strategy;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.plan.Action;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.Plan;
import dev.upshift.plan.planner.draft.PlanOptions;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.proof.migration.ReplaceTest;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.store.Json;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

/** The blockers that the planner raises about node updates, and the nearest clusters that they let through. */
class NodeUpdateBlockersTest {
    private static final KubeVersion NEXT = KubeVersion.parse("1.36");
    private static final PlanOptions RESERVING =
            new PlanOptions(Set.of(), Set.of("general"), PlanOptions.TestNodes.NONE, Set.of());

    @Test
    void anUnknownUpdateStrategyBlocksAChangeOfMaxUnavailable() {
        Snapshot snapshot = withStrategy(UpdateConfig.Strategy.UNKNOWN);

        assertThat(blockersOf(() -> plan(snapshot, maxUnavailable(2), PlanOptions.NONE)))
                .extracting(
                        each -> each.rule().text(), finding -> finding.object().name())
                .containsExactly(tuple("update-strategy-unknown", "general"));
    }

    @ParameterizedTest
    @CsvSource({"UNKNOWN, 1, 0", "MINIMAL, 2, 2"})
    void aStrategyThatIsKnownOrNeedsNoRestoringDoesNot(UpdateConfig.Strategy strategy, int wanted, int configUpdates) {
        Plan plan = plan(withStrategy(strategy), maxUnavailable(wanted), PlanOptions.NONE);

        assertThat(plan.findings()).extracting(each -> each.rule().text()).doesNotContain("update-strategy-unknown");
        assertThat(plan.actions(Action.SetUpdateConfig.class)).hasSize(configUpdates);
    }

    @Test
    void anInstanceTypeWithItsOwnLaunchTemplateBlocksTheUpdateOfItsScalingGroup() {
        Snapshot snapshot = withOverrideInTheScalingGroup();

        assertThat(blockersOf(() -> plan(snapshot, namingTheScalingGroup(), PlanOptions.NONE)))
                .extracting(each -> each.rule().text(), Finding::object)
                .containsExactly(tuple("scaling-group-overrides", ObjectRef.of("AutoScalingGroup", "own")));
    }

    @Test
    void aScalingGroupWithOneLaunchTemplateIsUpdated() {
        Plan plan = plan(snapshotOf(Scene.shop().scalingGroup("own", 2)), namingTheScalingGroup(), PlanOptions.NONE);

        assertThat(plan.findings()).extracting(each -> each.rule().text()).doesNotContain("scaling-group-overrides");
        assertThat(plan.actions(MigrationAction.SetScalingGroup.class)).isNotEmpty();
    }

    @Test
    void anOverrideIsNoObstacleWhenTheUserReplacesTheNodes() {
        Plan plan = plan(withOverrideInTheScalingGroup(), Settings.DEFAULTS, PlanOptions.NONE);

        assertThat(plan.findings()).extracting(each -> each.rule().text()).doesNotContain("scaling-group-overrides");
        assertThat(plan.actions(Action.Handoff.class)).hasSize(1);
    }

    @Test
    void surgeCannotBeReservedInUnknownZones() {
        Snapshot snapshot =
                edited(Scene.shop(), tree -> tree.withArray("/capacity/subnets").removeAll());

        assertThat(blockersOf(() -> plan(snapshot, Settings.DEFAULTS, RESERVING)))
                .extracting(
                        each -> each.rule().text(), finding -> finding.object().name())
                .containsExactly(tuple("surge-unreservable", "general"));
        assertThat(blockersOf(() -> plan(snapshot, Settings.DEFAULTS, PlanOptions.NONE)))
                .as("without a reservation, only the missing subnets block")
                .extracting(each -> each.rule().text())
                .contains("nodegroup-subnet-missing")
                .doesNotContain("surge-unreservable");
    }

    @Test
    void surgeCannotBeReservedForAnUnknownInstanceType() {
        Snapshot snapshot = edited(Scene.shop(), tree -> {
            tree.withArray("/eks/nodegroups/0/instanceTypes").removeAll();
            tree.at("/kubernetes/nodes")
                    .forEach(node -> node.withObject("/labels").remove(Node.INSTANCE_TYPE_LABEL));
        });

        assertThat(blockersOf(() -> plan(snapshot, Settings.DEFAULTS, RESERVING)))
                .extracting(each -> each.rule().text())
                .containsExactly("surge-unreservable");
    }

    @Test
    void theLabelsOfTheNodesAreEnoughToTellTheInstanceType() {
        Snapshot snapshot = edited(
                Scene.shop(),
                tree -> tree.withArray("/eks/nodegroups/0/instanceTypes").removeAll());

        Plan plan = plan(snapshot, Settings.DEFAULTS, RESERVING);

        assertThat(plan.findings()).extracting(each -> each.rule().text()).doesNotContain("surge-unreservable");
        assertThat(plan.actions(Action.ReserveCapacity.class))
                .extracting(Action.ReserveCapacity::instanceType)
                .containsExactly("m6i.xlarge");
    }

    private static Snapshot withStrategy(UpdateConfig.Strategy strategy) {
        return snapshotOf(ClusterSpec.cluster("shop", "1.35")
                .with(GroupSpec.named("general").nodes(3).updateConfig(new UpdateConfig(1, null, strategy))));
    }

    private static Snapshot withOverrideInTheScalingGroup() {
        return edited(
                Scene.shop().scalingGroup("own", 2),
                tree -> tree.withObject("/surroundings/scalingGroups/0")
                        .putArray("typesWithOwnTemplate")
                        .add("m7g.xlarge"));
    }

    private static Settings maxUnavailable(int nodes) {
        return new Settings(
                Settings.DEFAULTS.addons(),
                Map.of("general", new Settings.Group(nodes, Map.of())),
                List.of(),
                RunSettings.DEFAULTS);
    }

    private static Settings namingTheScalingGroup() {
        return ReplaceTest.naming("own", Map.of(NEXT, 2L));
    }

    private static Snapshot snapshotOf(ClusterSpec spec) {
        return Trial.planning(Sandbox.of(spec).ports(), Settings.DEFAULTS).snapshot();
    }

    private static Snapshot edited(ClusterSpec spec, Consumer<ObjectNode> edit) {
        ObjectNode tree = Json.MAPPER.valueToTree(snapshotOf(spec));
        edit.accept(tree);
        return Json.MAPPER.treeToValue(tree, Snapshot.class);
    }

    private static Plan plan(Snapshot snapshot, Settings settings, PlanOptions options) {
        return new PlanService(Trial.context(settings), snapshot, List.of())
                .upgrade(NEXT, Strategy.LOCKSTEP, options)
                .plan();
    }
}
