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

import dev.upshift.app.CheckService;
import dev.upshift.catalog.Catalog;
import dev.upshift.model.Finding;
import dev.upshift.model.RuleId;
import dev.upshift.model.aws.CapacityType;
import dev.upshift.model.aws.ec2.QuotaClass;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.VolumeClaim;
import dev.upshift.model.settings.CanarySize;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.settings.Strategy;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.plan.Consent;
import dev.upshift.plan.Plan;
import dev.upshift.plan.StrategyEstimate;
import dev.upshift.plan.planner.draft.PlanOptions;
import dev.upshift.policy.scheduling.CanaryPlacement;
import dev.upshift.policy.scheduling.Placement;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.proof.node.SoakTest;
import dev.upshift.run.Outcome;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a plan says about the pods that its canary moves, and about the room that it needs. */
class CanaryForecastTest {
    private static final String SETTING = "nodegroups: {apps: {canary: 1}}";

    @TempDir
    private Path folder;

    @Test
    void eachPodThatCannotMoveIsNamedWithItsReason() {
        Plan plan = plan(
                shop().with(WorkloadSpec.deployment("shop", "pinned")
                                .replicas(2)
                                .onNodegroup("apps"))
                        .with(WorkloadSpec.barePod("shop", "debug"))
                        .with(cache()),
                settings("ignores: [{rule: bare-pod, reason: It is a shell., expires: 2027-01-31}]"),
                canary("100%"));

        assertThat(said(plan.findings(), RuleId.CANARY_PODS_STAY))
                .satisfiesExactlyInAnyOrder(
                        text -> assertThat(text).contains("by name: Deployment shop/pinned."),
                        text -> assertThat(text).contains("recreate them: Pod shop/debug."),
                        text -> assertThat(text)
                                .contains("emptyDir data: Deployment shop/cache.", "--allow-eviction shop/cache"));
        assertThat(said(plan.findings(), RuleId.CANARY_COVERAGE))
                .singleElement()
                .asString()
                .contains(
                        "2 of 5 workloads",
                        "Not exercised: Deployment shop/cache, Deployment shop/pinned, Pod shop/debug.",
                        "no more workloads");
    }

    @Test
    void aPodWithALocalVolumeStays() {
        Snapshot.Kubernetes cluster = planning(
                        cluster(
                                        apps(),
                                        WorkloadSpec.statefulSet("shop", "db")
                                                .replicas(1)
                                                .claim("data"))
                                .claim("shop", "data", null),
                        Settings.DEFAULTS)
                .snapshot()
                .kubernetes();
        Pod pod = cluster.pods().stream()
                .filter(each -> each.namespace().equals("shop"))
                .findFirst()
                .orElseThrow();
        Function<VolumeClaim, Optional<CanaryPlacement.Obstacle>> obstacle =
                claim -> new CanaryPlacement(new Placement(List.of(claim)), Catalog.bundled(), List.of())
                        .obstacleOf(pod, cluster.nodes().get(0));

        assertThat(obstacle.apply(new VolumeClaim("shop", "data", true, null, pod.node(), false)))
                .contains(CanaryPlacement.Obstacle.LOCAL_VOLUME);
        assertThat(obstacle.apply(cluster.claims().get(0))).isEmpty();
    }

    @Test
    void aLabelOfTheGroupAndAnAcceptedLossLetPodsMove() {
        Plan plan = plan(
                cluster(apps().label("pool", "apps"), web().nodeSelector("pool", "apps"), cache()),
                "100%",
                new Consent(Consent.Kind.ALLOW_EVICTION, "shop/cache"));

        assertThat(said(plan.findings(), RuleId.CANARY_PODS_STAY)).isEmpty();
        assertThat(said(plan.findings(), RuleId.CANARY_COVERAGE))
                .singleElement()
                .asString()
                .contains("3 of 3 workloads");
        assertThat(said(plan.findings(), RuleId.CANARY_UNPROVEN)).isEmpty();
    }

    @Test
    void aCanaryThatOnlySystemPodsCanReachIsAWarning() {
        assertThat(said(plan(cluster(apps(), web().onNodegroup("apps")), "1").findings(), RuleId.CANARY_UNPROVEN))
                .hasSize(1);
    }

    @Test
    void theRunExercisesWhatThePlanForecast() {
        ClusterSpec spec = shop();
        for (String name : List.of("a", "b", "c")) {
            spec = spec.with(WorkloadSpec.statefulSet("shop", name).replicas(1));
        }
        Trial trial = Trial.of(
                Sandbox.of(spec), "1.33", Strategy.LOCKSTEP, canary("1").soaking(Duration.ZERO), folder);
        String forecast =
                said(trial.saved().plan().findings(), RuleId.CANARY_COVERAGE).get(0);
        trial.finish();

        assertThat(forecast).contains("use a larger canary");
        assertThat(exercisedIn(trial.events.toString())).isEqualTo(exercisedIn(forecast));
    }

    @Test
    void theCanaryIsCountedOnTopOfTheSurge() {
        Plan plan = plan(shop(), "100%");

        assertThat(peaks(plan)).as("lockstep, skew and offline").containsExactly(4, 4, 0);
        assertThat(said(plan.findings(), RuleId.CANARY_COST))
                .singleElement()
                .asString()
                .contains("adds 2 instances, so up to 4 extra", "16 vCPUs", "4 of its 4 pods would move twice");
    }

    @Test
    void aCanaryIsGoneBeforeAManualStepSurges() {
        Plan plan = plan(shop(), settings("owners: [{object: Nodegroup/apps, owner: cdk}]"), canary("1"));

        assertThat(peaks(plan)).startsWith(2);
        assertThat(said(plan.findings(), RuleId.CANARY_COST))
                .singleElement()
                .asString()
                .contains("three times");
    }

    @Test
    void aGroupWithACanaryIsNotCountedBesideOthers() {
        ClusterSpec spec = shop().with(GroupSpec.named("b").zones(1).nodes(1))
                .with(GroupSpec.named("c").zones(1).nodes(1));

        assertThat(peaks(plan(spec, settings(SETTING + "\nlimits: {nodegroups: 3}"), PlanOptions.NONE)))
                .startsWith(4);
    }

    /** Two nodes of 4 vCPUs run, and EKS adds two. */
    @Test
    void theQuotaMustHoldTheCanaryAndTheSurge() {
        assertThat(plan(withQuota(19), "0").steps()).isNotEmpty();
        assertThat(plan(withQuota(20), "1").steps()).isNotEmpty();
        assertThat(said(blockersOf(() -> plan(withQuota(19), "1")), RuleId.SURGE_QUOTA))
                .singleElement()
                .asString()
                .contains(
                        "with a canary of 1 node launches up to 3 more nodes, which need 12 vCPUs",
                        "at least 20",
                        "smaller canary");
    }

    @Test
    void theMinimalStrategyLeavesOnlyTheCanaryToFit() {
        PlanOptions minimal = new PlanOptions(Set.of("apps"), Set.of(), PlanOptions.TestNodes.NONE, Set.of())
                .withCanary(CanarySize.parse("1"));

        assertThat(peaks(plan(withQuota(12), Settings.DEFAULTS, minimal))).startsWith(1);
        assertThat(said(blockersOf(() -> plan(withQuota(11), Settings.DEFAULTS, minimal)), RuleId.SURGE_QUOTA))
                .singleElement()
                .asString()
                .doesNotContain("--minimal-surge");
    }

    @Test
    void aReservedSurgeNeedsNoMoreQuotaThanWasChecked() {
        PlanOptions reserved = new PlanOptions(Set.of(), Set.of("apps"), PlanOptions.TestNodes.NONE, Set.of())
                .withCanary(CanarySize.parse("1"))
                .soaking(Duration.ZERO);

        assertThat(Trial.of(Sandbox.of(withQuota(20)), "1.33", Strategy.LOCKSTEP, reserved, folder)
                        .applyAll()
                        .kind())
                .isEqualTo(Outcome.Kind.FINISHED);
        assertThat(said(blockersOf(() -> plan(withQuota(19), Settings.DEFAULTS, reserved)), RuleId.SURGE_QUOTA))
                .hasSize(1);
    }

    @Test
    void aWiderSurgeFromTheSettingsCountsToo() {
        Settings settings = settings("nodegroups: {apps: {canary: 1, maxUnavailable: 4}}");
        IntFunction<Plan> within = vcpus -> plan(
                cluster(apps().nodes(4), web()).quota(QuotaClass.STANDARD, CapacityType.ON_DEMAND, vcpus),
                settings,
                PlanOptions.NONE);

        assertThat(peaks(within.apply(36))).startsWith(5);
        assertThat(said(blockersOf(() -> within.apply(35)), RuleId.SURGE_QUOTA))
                .singleElement()
                .asString()
                .contains("5 more nodes");
    }

    @Test
    void theSubnetsMustHoldTheCanaryAndTheSurge() {
        ClusterSpec tight = cluster(apps().nodes(6), web()).freeAddresses(70, 70, 70);

        assertThat(plan(tight, "1").steps()).isNotEmpty();
        assertThat(said(blockersOf(() -> plan(tight, "100%")), RuleId.SURGE_ADDRESSES))
                .singleElement()
                .asString()
                .contains("with a canary of 6 nodes launches up to 8 nodes");
    }

    @Test
    void checkFindsWhatPlanningRefuses() {
        Settings settings = settings(SETTING);
        ClusterSpec spec = withQuota(19);
        List<Finding> checked = new CheckService(
                        Trial.context(settings), planning(spec, settings).snapshot())
                .check(NEXT)
                .findings();

        assertThat(said(checked, RuleId.SURGE_QUOTA))
                .hasSize(1)
                .isEqualTo(said(blockersOf(() -> plan(spec, settings, PlanOptions.NONE)), RuleId.SURGE_QUOTA));
    }

    private static String exercisedIn(String text) {
        return Pattern.compile("[0-9]+ of [0-9]+ workloads: [^.]+")
                .matcher(text)
                .results()
                .findFirst()
                .orElseThrow()
                .group()
                .replace(" and ", ", ");
    }

    private static WorkloadSpec cache() {
        return WorkloadSpec.deployment("shop", "cache").replicas(2).emptyDir("data");
    }

    private static ClusterSpec withQuota(int vcpus) {
        return shop().quota(QuotaClass.STANDARD, CapacityType.ON_DEMAND, vcpus);
    }

    private static List<Integer> peaks(Plan plan) {
        return plan.costs().stream().map(StrategyEstimate::peakExtraInstances).toList();
    }

    private Settings settings(String yaml) {
        return SoakTest.settings(folder, yaml);
    }
}
