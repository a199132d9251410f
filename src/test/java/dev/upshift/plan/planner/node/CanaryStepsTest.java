package dev.upshift.plan.planner.node;

import static dev.upshift.plan.planner.node.CanaryScene.NEXT;
import static dev.upshift.plan.planner.node.CanaryScene.apps;
import static dev.upshift.plan.planner.node.CanaryScene.canary;
import static dev.upshift.plan.planner.node.CanaryScene.cluster;
import static dev.upshift.plan.planner.node.CanaryScene.plan;
import static dev.upshift.plan.planner.node.CanaryScene.planning;
import static dev.upshift.plan.planner.node.CanaryScene.said;
import static dev.upshift.plan.planner.node.CanaryScene.shop;
import static dev.upshift.plan.planner.node.CanaryScene.web;
import static dev.upshift.proof.fixture.Refusal.blockersOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.upshift.app.CheckService;
import dev.upshift.app.PlanService;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.RuleId;
import dev.upshift.model.Source;
import dev.upshift.model.UnreadableSource;
import dev.upshift.model.aws.CapacityType;
import dev.upshift.model.aws.ec2.ScalingGroupSettings;
import dev.upshift.model.aws.ec2.TrafficSource;
import dev.upshift.model.release.Release;
import dev.upshift.model.settings.CanarySize;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.settings.Strategy;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.plan.Action;
import dev.upshift.plan.CanaryAction;
import dev.upshift.plan.NodeImage;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;
import dev.upshift.plan.StepId;
import dev.upshift.plan.planner.draft.PlanOptions;
import dev.upshift.plan.trial.CanaryTrial;
import dev.upshift.port.AutoScalingPort;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.proof.node.SoakTest;
import dev.upshift.run.Outcome;
import dev.upshift.run.RunOptions;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import dev.upshift.store.Json;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

/** Which updates get a canary, and which node groups cannot have one. */
@Tag("slow")
class CanaryStepsTest {
    private static final String SETTING = "nodegroups: {apps: {canary: 1}}";
    private static final String CDK = "owners: [{object: Nodegroup/apps, owner: cdk}]\n";
    private static final TrafficSource TARGETS = new TrafficSource(TrafficSource.Kind.TARGET_GROUP, "arn:web");

    @TempDir
    private Path folder;

    @Test
    void theFlagOverridesTheSettingsAndZeroChangesNothing() {
        Plan plain = plan(shop(), Settings.DEFAULTS, PlanOptions.NONE);
        Plan off = plan(shop(), settings(SETTING), canary("0"));

        assertThat(off.steps()).isEqualTo(plain.steps());
        assertThat(off.findings()).isEqualTo(plain.findings());
        assertThat(CanaryTrial.allOf(plan(shop(), settings(SETTING), canary("50%"))))
                .singleElement()
                .extracting(CanaryTrial::size)
                .hasToString("50%");
    }

    @Test
    void anEmptyGroupAndAGroupWithoutTheSettingHaveNone() {
        ClusterSpec spec = shop().with(GroupSpec.named("empty").nodes(0))
                .with(GroupSpec.named("other").nodes(1));

        assertThat(trials(
                        plan(spec, settings("nodegroups: {apps: {canary: 1}, empty: {canary: 1}}"), PlanOptions.NONE)))
                .containsExactly("1.33/nodegroup/apps");
    }

    @Test
    void eachUpdateOfAStrategyHasItsOwnAndSoDoesACatchUp() {
        PlanService planning = planning(cluster(apps().version("1.31"), web()), Settings.DEFAULTS);
        KubeVersion to = KubeVersion.parse("1.34");

        assertThat(trials(planning.upgrade(to, Strategy.LOCKSTEP, canary("1")).plan()))
                .containsExactly("1.33/catch-up/nodegroup/apps", "1.33/nodegroup/apps", "1.34/nodegroup/apps");
        assertThat(trials(planning.upgrade(to, Strategy.SKEW, canary("1")).plan()))
                .containsExactly("1.34/nodegroup/apps");
    }

    @Test
    void anOfflineUpgradeRefusesTheFlagAndIgnoresTheSetting() {
        PlanService planning = planning(shop(), settings(SETTING));
        Plan plain = planning(shop(), Settings.DEFAULTS)
                .upgrade(NEXT, Strategy.OFFLINE)
                .plan();

        assertThatThrownBy(() -> planning.upgrade(NEXT, Strategy.OFFLINE, canary("1")))
                .hasMessageContaining("nothing to try on a canary");
        assertThat(planning.upgrade(NEXT, Strategy.OFFLINE, canary("0")).plan().steps())
                .isEqualTo(plain.steps());
        assertThat(planning.upgrade(NEXT, Strategy.OFFLINE).plan().steps()).isEqualTo(plain.steps());
        assertThat(planning.upgrade(NEXT, Strategy.LOCKSTEP).plan().costs())
                .endsWith(plain.costs().get(2));
    }

    @Test
    void aRollbackIgnoresTheSetting() {
        Trial trial = Trial.of(shop(), "1.33", Settings.DEFAULTS, folder);
        trial.finish();
        Plan rollback = Trial.planning(trial.sandbox.ports(), settings(SETTING))
                .rollback(null)
                .plan();

        assertThat(rollback.actions(Action.RollNodegroup.class)).hasSize(1);
        assertThat(rollback.actions(CanaryAction.class)).isEmpty();
    }

    @Test
    void aPlanThatUpdatesNoNodesSaysThatTheFlagHasNoEffect() {
        Plan idle = planning(shop(), Settings.DEFAULTS)
                .upgrade(NEXT.previous(), Strategy.LOCKSTEP, canary("1").pinnedTo(Release.NOTHING))
                .plan();

        assertThat(said(idle.findings(), RuleId.CANARY_UNUSED)).hasSize(1);
        assertThat(said(plan(shop(), "1").findings(), RuleId.CANARY_UNUSED)).isEmpty();
    }

    @Test
    void aCanaryWithoutASoakIsAWarning() {
        assertThat(said(plan(shop(), settings("health: {soak: 0}"), canary("1")).findings(), RuleId.CANARY_UNSOAKED))
                .hasSize(1);
        assertThat(said(plan(shop(), "1").findings(), RuleId.CANARY_UNSOAKED)).isEmpty();
    }

    static Stream<Named<ClusterSpec>> kindsOfGroup() {
        return Stream.of(
                Named.of("Spot", cluster(apps().spot(), web())),
                Named.of(
                        "GPU",
                        cluster(apps().gpu(), web().replicas(1).gpu())
                                .with(GroupSpec.named("system").zones(1).nodes(1))),
                Named.of("Windows", cluster(apps().amiType("WINDOWS_CORE_2022_x86_64"), web())),
                Named.of(
                        "the longest name",
                        cluster(GroupSpec.named("a".repeat(63)).zones(1).nodes(1), web())));
    }

    @ParameterizedTest
    @MethodSource("kindsOfGroup")
    void theCopyOfAnyKindOfGroupRunsItsPods(ClusterSpec spec) {
        Trial trial = Trial.of(
                Sandbox.of(spec), "1.33", Strategy.LOCKSTEP, canary("1").soaking(Duration.ZERO), folder);
        trial.finish();

        assertThat(CanaryTrial.allOf(trial.saved().plan()).get(0).group().name())
                .hasSizeLessThanOrEqualTo(63);
        assertThat(trial.events)
                .anyMatch(event -> String.valueOf(event.step()).endsWith("/move-back")
                        && event.message().contains("shop/web"));
        assertThat(trial.sandbox.ports().eks().nodegroupNames()).noneMatch(name -> name.endsWith("-upshift-canary"));
    }

    @Test
    void aCustomAmiIsTriedUnlessAnotherToolOwnsItsLaunchTemplate() {
        ClusterSpec spec = cluster(apps().customAmi("ami-01").templateVersion("ami-02"), web())
                .ami("ami-01", "1.32")
                .ami("ami-02", "1.33");
        String ami = "nodegroups: {apps: {canary: 1, images: {1.33: {ami: ami-02}}}}\nhealth: {soak: 0}";

        assertThat(Trial.of(spec, "1.33", settings(ami), folder).applyAll().kind())
                .isEqualTo(Outcome.Kind.FINISHED);
        assertThat(refusal(() -> plan(spec, settings(CDK + ami), PlanOptions.NONE)))
                .contains("does not add a version with ami-02");
        assertThat(trials(plan(
                        spec,
                        settings(CDK + ami.replace("ami: ami-02", "launchTemplateVersion: 2")),
                        PlanOptions.NONE)))
                .hasSize(1);
        assertThat(said(blockersOf(() -> plan(spec, settings(CDK), canary("1"))), RuleId.CUSTOM_AMI_UNNAMED))
                .hasSize(1);
    }

    @Test
    void theCanaryHasTheImageThatTerraformWillInstall() {
        String terraform =
                "terraform: {folder: ., valuesFile: prod.tfvars, variables: {cluster: cluster_version, nodegroups: {apps: {version: apps_version}}}}";
        CanaryTrial trial = CanaryTrial.allOf(plan(shop(), settings(terraform), canary("1")))
                .get(0);

        assertThat(trial.steps()).filteredOn(Step::goesThroughTerraform).containsExactly(trial.update());
        assertThat(trial.group().image()).isEqualTo(new NodeImage.EksRelease(null, null));
    }

    @Test
    void aReplacementHasACanaryWithTheLoadBalancersOfTheOldGroup() {
        Sandbox sandbox = Sandbox.of(cluster(apps().amazonLinux2(), web()));
        ((AutoScalingPort.Writer) sandbox.ports().autoScaling())
                .attach(
                        sandbox.ports()
                                .autoScaling()
                                .scalingGroupSettings("apps")
                                .orElseThrow()
                                .name(),
                        TARGETS);
        PlanOptions options = new PlanOptions(Set.of(), Set.of(), PlanOptions.TestNodes.NONE, Set.of("apps"))
                .withCanary(CanarySize.parse("1"))
                .soaking(Duration.ZERO);
        Trial trial = Trial.of(sandbox, "1.33", Strategy.LOCKSTEP, options, folder);
        Plan plan = trial.saved().plan();
        trial.finish();

        assertThat(trials(plan)).containsExactly("1.33/nodegroup/apps-al2023");
        assertThat(said(plan.findings(), RuleId.CANARY_COVERAGE))
                .singleElement()
                .asString()
                .contains("shop/web");
        assertThat(trial.events.toString())
                .contains("Attaching node group apps-al2023-upshift-canary to target group arn:web");
    }

    @Test
    void aTakenNameIsRefusedByPlanAndCheck() {
        ClusterSpec spec = shop().with(GroupSpec.named("apps-upshift-canary").nodes(0));
        Settings settings = settings(SETTING);

        assertThat(refusal(() -> plan(spec, "1"))).contains("another node group has the name");
        assertThat(said(
                        new CheckService(
                                        Trial.context(settings),
                                        planning(spec, settings).snapshot())
                                .check(NEXT)
                                .findings(),
                        RuleId.CANARY_IMPOSSIBLE))
                .hasSize(1);
        assertThat(plan(spec, "0").steps()).isNotEmpty();
    }

    @Test
    void theCanaryOfAnUnfinishedPlanDoesNotTakeTheName() {
        Trial trial = Trial.of(shop(), "1.33", settings(SETTING), folder);
        trial.apply(new RunOptions(
                RunOptions.Extent.ALL_STAGES,
                new StepId("1.33/nodegroup/apps/canary/confirm"),
                null,
                null,
                RunOptions.DEFAULT_POLL_INTERVAL,
                RunOptions.DEFAULT_LOCK_DURATION,
                "run",
                /* ignoresWindows= */ false));

        assertThat(trial.sandbox.ports().eks().nodegroupNames()).contains("apps-upshift-canary");
        assertThat(trials(Trial.plan(trial.sandbox.ports(), "1.33", settings(SETTING))))
                .containsExactly("1.33/nodegroup/apps");
    }

    @Test
    void theCopyNeedsRoomForOneMoreTag() {
        GroupSpec group = apps();
        for (int tag = 1; tag < 50; tag++) {
            group = group.tag("tag-" + tag, "");
        }
        assertThat(trials(plan(cluster(group, web()), "1"))).hasSize(1);

        ClusterSpec full = cluster(group.tag("last", ""), web());
        assertThat(refusal(() -> plan(full, "1"))).contains("50 tags");
    }

    @Test
    void theDefaultQuotaOfNodeGroupsIsAWarning() {
        ClusterSpec spec = shop();
        for (int group = 2; group < 30; group++) {
            spec = spec.with(GroupSpec.named("empty-" + group).nodes(0));
        }

        assertThat(said(plan(spec, "1").findings(), RuleId.NODEGROUP_QUOTA)).isEmpty();
        assertThat(said(plan(spec.with(GroupSpec.named("last").nodes(0)), "1").findings(), RuleId.NODEGROUP_QUOTA))
                .hasSize(1);
    }

    @Test
    void aCapacityBlockIsRefused() {
        assertThat(refusal(() -> planEdited(
                        shop(),
                        json -> json.withObject("/eks/nodegroups/0").putPOJO("market", CapacityType.CAPACITY_BLOCK))))
                .contains("Capacity Block", "nodegroups.apps.canary");
    }

    @Test
    void unreadSubnetsBlockOnlyIfVolumesNeedTheirZones() {
        Consumer<ObjectNode> unread = json -> {
            json.withObject("/capacity").putArray("subnets");
            json.withArray("unread").addPOJO(new UnreadableSource(Source.of(Source.Type.SUBNETS), "denied", null));
        };

        assertThat(said(planEdited(cluster(apps().zones(2), web()), unread).findings(), RuleId.CANARY_DIFFERS))
                .singleElement()
                .asString()
                .contains("other zones");
        assertThat(refusal(() -> planEdited(
                        cluster(
                                apps().zones(2),
                                WorkloadSpec.statefulSet("shop", "db")
                                        .replicas(2)
                                        .zonalVolumes()),
                        unread)))
                .contains("volumes of StatefulSet shop/db");
    }

    @Test
    void whatTheCanaryLacksOfTheAutoScalingGroupIsAWarning() {
        Plan unread =
                planEdited(shop(), json -> json.withObject("/surroundings").putArray("scalingGroupSettings"));
        Plan tagged = planEdited(
                shop(),
                json -> json.withArray("/surroundings/scalingGroupSettings/0/tags")
                        .addPOJO(new ScalingGroupSettings.Tag("team", "shop", true)));

        assertThat(said(unread.findings(), RuleId.CANARY_DIFFERS))
                .singleElement()
                .asString()
                .contains("could not be read");
        assertThat(said(tagged.findings(), RuleId.CANARY_DIFFERS))
                .singleElement()
                .asString()
                .contains("tag team");
        assertThat(said(plan(shop(), "1").findings(), RuleId.CANARY_DIFFERS)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    3       | 3
    "3"     | 3
    10%     | 4
    10 %    | 4
    100%    | 31
    99      | 31
    """)
    void aSizeIsReadAsPeopleTypeIt(String typed, int of31Nodes) {
        assertThat(settings("nodegroups:\n  apps:\n    canary: " + typed)
                        .group("apps")
                        .canary())
                .extracting(size -> size.of(31))
                .isEqualTo(of31Nodes);
    }

    @ParameterizedTest
    @ValueSource(strings = {"true", "-1", "0.1", "101%", "1 node", "[1]"})
    void anythingElseIsRefusedWithItsLine(String typed) {
        assertThatThrownBy(() -> settings("nodegroups:\n  apps:\n    canary: " + typed))
                .hasMessageContainingAll("settings.yaml:3", "nodegroups.apps.canary");
    }

    private static Plan planEdited(ClusterSpec spec, Consumer<ObjectNode> edit) {
        ObjectNode json =
                Json.MAPPER.valueToTree(planning(spec, Settings.DEFAULTS).snapshot());
        edit.accept(json);
        Snapshot snapshot = Json.MAPPER.readValue(Json.MAPPER.writeValueAsString(json), Snapshot.class);
        return new PlanService(Trial.context(Settings.DEFAULTS), snapshot, List.of())
                .upgrade(NEXT, Strategy.LOCKSTEP, canary("1"))
                .plan();
    }

    private static String refusal(Runnable planning) {
        return String.join("\n", said(blockersOf(planning), RuleId.CANARY_IMPOSSIBLE));
    }

    private static List<String> trials(Plan plan) {
        return CanaryTrial.allOf(plan).stream()
                .map(trial -> trial.update().id().text())
                .toList();
    }

    private Settings settings(String yaml) {
        return SoakTest.settings(folder, yaml);
    }
}
