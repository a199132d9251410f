package dev.upshift.plan.planner;

import static dev.upshift.plan.planner.Offers.build;
import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.catalog.Catalog;
import dev.upshift.model.DefaultAddon;
import dev.upshift.model.Finding;
import dev.upshift.model.Owner;
import dev.upshift.model.Version;
import dev.upshift.model.aws.AmiType;
import dev.upshift.model.controller.AmiChoice;
import dev.upshift.model.controller.NodeClass;
import dev.upshift.model.controller.NodePool;
import dev.upshift.model.kube.AddonSetting;
import dev.upshift.model.release.Release;
import dev.upshift.model.settings.RunSettings;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.settings.Strategy;
import dev.upshift.model.settings.TerraformSettings;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.plan.Plan;
import dev.upshift.plan.planner.draft.PlanInputs;
import dev.upshift.plan.planner.draft.PlanOptions;
import dev.upshift.plan.planner.migration.LeaveFargateOptions;
import dev.upshift.plan.planner.migration.MoveDestination;
import dev.upshift.plan.planner.migration.ReplacementOptions;
import dev.upshift.plan.validate.PlanValidator;
import dev.upshift.policy.CurrentRelease;
import dev.upshift.proof.fixture.Refusal;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.ControllerSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import dev.upshift.store.Json;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each case is a request that a planner refuses, and the nearest one that it plans. */
class BlockerPairsTest {
    private static final Catalog CATALOG = Catalog.bundled();
    private static final String OFFLINE = "cannot-go-offline";
    private static final String NO_VERSION = "no-addon-build";
    private static final String AUTOSCALER = "registry.example/autoscaling/cluster-autoscaler:v1.33.0";

    private interface Case {
        Plan plan(boolean blocked);
    }

    private static Arguments pair(String rule, String words, Case request) {
        return Arguments.of(rule, words, request);
    }

    static Stream<Arguments> addons() {
        return Stream.of(
                pair(
                        NO_VERSION,
                        "cannot become an EKS add-on",
                        blocked -> PlanRequest.on(Shop.at(32)
                                        .selfManaged(
                                                DefaultAddon.COREDNS, blocked ? "v1.12.0" : "v1.11.4", Owner.UPSHIFT))
                                .to(33)),
                pair(
                        NO_VERSION,
                        "niche at v1.0.0 or later",
                        blocked -> PlanRequest.on(Shop.at(32)
                                        .addon("niche", "v1.0.0")
                                        .offering(List.of(build("niche", "v1.0.0", 30, blocked ? 32 : 33))))
                                .to(33)),
                pair(
                        NO_VERSION,
                        "niche before v2.0.0",
                        blocked -> PlanRequest.on(Shop.at(33)
                                        .addon("niche", "v2.0.0")
                                        .offering(List.of(
                                                build("niche", "v1.0.0", blocked ? 33 : 32, 33),
                                                build("niche", "v2.0.0", 33, 33))))
                                .rollback()),
                pair(
                        NO_VERSION,
                        "kube-proxy must be rolled back before",
                        blocked -> PlanRequest.on(Shop.at(33)
                                        .running(DefaultAddon.KUBE_PROXY, Offers.kubeProxy(33), Owner.UPSHIFT)
                                        .offering(List.of(
                                                build("kube-proxy", Offers.kubeProxy(32), 32, blocked ? 32 : 33),
                                                build("kube-proxy", Offers.kubeProxy(33), 33, 33))))
                                .rollback()),
                pair(
                        "corefile-lacks-ready",
                        "ready plugin",
                        blocked -> PlanRequest.on(Shop.at(32)
                                        .running(
                                                DefaultAddon.COREDNS,
                                                "v1.11.4",
                                                Owner.UPSHIFT,
                                                new AddonSetting(
                                                        "corefile",
                                                        Json.MAPPER.valueToTree(
                                                                blocked
                                                                        ? ".:53 {\n # ready\n}"
                                                                        : ".:53 {\n ready\n}"))))
                                .to(33)));
    }

    static Stream<Arguments> nodes() {
        return Stream.of(
                pair(
                        "amazon-linux-2",
                        "no AMI after 1.32",
                        blocked -> PlanRequest.on(Shop.at(31).group("a", 1, 31, new AmiType("AL2_x86_64")))
                                .to(blocked ? 33 : 32)),
                pair(
                        "custom-ami-unnamed",
                        "update to 1.33",
                        blocked -> baked().ami("a", blocked ? 34 : 33, "ami-2").to(33)),
                pair(
                        "custom-ami-unchanged",
                        "ami-1",
                        blocked -> baked().ami("a", 33, blocked ? "ami-1" : "ami-2")
                                .to(33)),
                pair(
                        "rollback-fargate",
                        "shop/web",
                        blocked -> PlanRequest.on(
                                        Shop.at(33).onFargate(WorkloadShape.deployment("web", 1), blocked ? 33 : 32))
                                .rollback()));
    }

    static Stream<Arguments> migrations() {
        return Stream.of(
                pair(
                        "last-nodegroup",
                        "last node group",
                        blocked -> retire(cluster().selfManagedNodes(blocked ? 0 : 1, "1.32"))),
                pair(
                        "pinned-to-nodegroup",
                        "shop/web",
                        blocked -> retire(withSpare().with(web().onNodegroup(blocked ? "a" : "spare")))),
                pair(
                        "bare-pod",
                        "no controller",
                        blocked -> retire(withSpare()
                                .with(WorkloadSpec.barePod("shop", "debug").onNodegroup(blocked ? "a" : "spare")))),
                pair(
                        "empty-dir",
                        "emptyDir data",
                        blocked -> replace(
                                cluster().with(blocked ? web().emptyDir("data") : web()), "AL2023_ARM_64_STANDARD")),
                pair("restart-hazard", "emptyDir data", blocked -> leave(blocked ? web().emptyDir("data") : web())),
                pair(
                        "user-data",
                        "not in a form",
                        blocked -> replace(
                                booting(blocked ? "#!/bin/bash\ndate" : "[settings.kubernetes]"),
                                "BOTTLEROCKET_x86_64")),
                pair(
                        "user-data",
                        "uses bootstrap.sh",
                        blocked -> replace(
                                booting("#!/bin/bash\n" + (blocked ? "/etc/eks/bootstrap.sh" : "date")),
                                "AL2023_x86_64_STANDARD")));
    }

    static Stream<Arguments> releases() {
        return Stream.of(
                pair("component-version", "not 1.32", blocked -> {
                    Snapshot snapshot = snapshotOf(cluster().with(ControllerSpec.karpenter("1.1.0", "a")));
                    return new ControllerPlanner(CATALOG, snapshot, inputs(Settings.DEFAULTS))
                            .plan("karpenter", Version.parse(blocked ? "1.1.1" : "1.2"), false);
                }),
                pair("release-behind", "coredns", blocked -> {
                    Snapshot snapshot = Shop.at(32)
                            .addon("coredns", blocked ? "v1.12.3-eksbuild.1" : "v1.12.1-eksbuild.2")
                            .snapshot();
                    Release release = new CurrentRelease(Shop.at(33).snapshot(), CATALOG).release();
                    return new UpgradePlanner(CATALOG)
                            .plan(
                                    snapshot,
                                    Offers.minor(33),
                                    Strategy.LOCKSTEP,
                                    new PlanInputs(
                                            Settings.DEFAULTS,
                                            List.of(),
                                            Trial.TODAY,
                                            PlanOptions.NONE.pinnedTo(release)));
                }));
    }

    static Stream<Arguments> outages() {
        return Stream.of(
                pair(
                        OFFLINE,
                        "cannot stop",
                        blocked -> offline(Shop.at(32).group("a", 1).nodes(blocked ? 1 : 0, 32, "hybrid"))
                                .to(33)),
                pair(
                        OFFLINE,
                        "no managed node group",
                        blocked -> offline(blocked ? Shop.at(32) : Shop.at(32).group("a", 0))
                                .to(33)),
                pair(
                        OFFLINE,
                        "may not scale it",
                        blocked -> offline(Shop.at(32).group("a", 1))
                                .owner("Nodegroup/a", blocked ? Owner.CDK : Owner.UPSHIFT)
                                .to(33)),
                pair(
                        OFFLINE,
                        "must be updated during the outage",
                        blocked -> offline(Shop.at(32).group("a", 1))
                                .owner("Addon/coredns", blocked ? Owner.FLUX : Owner.CDK)
                                .to(35)),
                pair(
                        OFFLINE,
                        "Auto Mode would launch",
                        blocked -> offline(blocked ? cluster().autoModeNodes(1) : cluster(), Settings.DEFAULTS, 33)),
                pair(
                        OFFLINE,
                        "would start",
                        blocked -> offline(
                                cluster().with(web().image(AUTOSCALER).ownedBy(blocked ? Owner.ARGO_CD : Owner.HELM)),
                                Settings.DEFAULTS,
                                33)),
                pair(
                        OFFLINE,
                        "would restore the sizes",
                        blocked -> offline(cluster(), terraform(blocked ? null : "desired"), 33)),
                pair(
                        OFFLINE,
                        "may not change the limits",
                        blocked ->
                                offline(withPool(blocked ? Owner.FLUX : Owner.HELM, "alias"), Settings.DEFAULTS, 33)),
                pair(
                        OFFLINE,
                        "their old kubelet version",
                        blocked -> offline(withPool(Owner.UPSHIFT, blocked ? "name" : "alias"), Settings.DEFAULTS, 33)),
                pair(OFFLINE, "supports both 1.30 and 1.37", blocked -> {
                    ClusterSpec old = ClusterSpec.cluster("shop", "1.30")
                            .with(GroupSpec.named("a"))
                            .with(ControllerSpec.karpenter("1.8.1", "a"));
                    return offline(old, Settings.DEFAULTS, blocked ? 37 : 36);
                }));
    }

    @ParameterizedTest(name = "{0}: {1}")
    @MethodSource({"addons", "nodes", "migrations", "releases", "outages"})
    void onlyTheBlockedRequestIsRefused(String rule, String words, Case request) {
        assertThat(Refusal.blockersOf(() -> request.plan(true))).anySatisfy(blocker -> {
            assertThat(blocker.rule().text()).isEqualTo(rule);
            assertThat(blocker.summary()).contains(words);
        });
        Plan nearMiss = request.plan(false);
        assertThat(nearMiss.findings())
                .noneMatch(finding -> finding.summary().contains(words)
                        && finding.rule().text().equals(rule));
        assertThat(PlanValidator.violations(nearMiss)).isEmpty();
    }

    @Test
    void aReplacementOnAnotherArchitectureIsNamedInAWarning() {
        assertThat(replace(cluster(), "AL2023_ARM_64_STANDARD").findings())
                .extracting(Finding::summary)
                .anyMatch(summary -> summary.contains("uses the arm64 architecture"));
    }

    private static PlanRequest baked() {
        return PlanRequest.on(Shop.at(32).group("a", 1, 32, AmiType.CUSTOM));
    }

    private static ClusterSpec cluster() {
        return ClusterSpec.cluster("shop", "1.32").with(GroupSpec.named("a"));
    }

    private static ClusterSpec withSpare() {
        return cluster().with(GroupSpec.named("spare"));
    }

    private static WorkloadSpec web() {
        return WorkloadSpec.deployment("shop", "web");
    }

    private static ClusterSpec booting(String userData) {
        return ClusterSpec.cluster("shop", "1.32")
                .with(GroupSpec.named("a").amazonLinux2().userData(userData));
    }

    private static ClusterSpec withPool(Owner owner, String term) {
        AmiChoice amis =
                new AmiChoice(null, List.of(Json.MAPPER.createObjectNode().put(term, "al2023@latest")));
        NodePool pool = new NodePool(
                "p", owner, "p", true, true, List.of(), List.of(), null, null, null, List.of(), null, List.of());
        return cluster()
                .with(ControllerSpec.karpenter("1.8.1", "a")
                        .with(pool, new NodeClass("p", Owner.UPSHIFT, true, amis, false, false)));
    }

    private static Settings terraform(@Nullable String desiredSize) {
        TerraformSettings.Group group = new TerraformSettings.Group("version", null, null, "min", null, desiredSize);
        TerraformSettings root = new TerraformSettings(
                ".",
                null,
                null,
                List.of(),
                "values.tfvars.json",
                new TerraformSettings.Variables("cluster", Map.of("a", group), Map.of()),
                List.of());
        return new Settings(
                Settings.DEFAULTS.addons(),
                Map.of(),
                List.of(),
                new RunSettings(Map.of(), Map.of(), List.of(), List.of(), List.of(), root, null, List.of(), null));
    }

    private static PlanRequest offline(Shop shop) {
        return PlanRequest.on(shop).by(Strategy.OFFLINE);
    }

    private static Plan offline(ClusterSpec spec, Settings settings, int to) {
        return new UpgradePlanner(CATALOG).plan(snapshotOf(spec), Offers.minor(to), Strategy.OFFLINE, inputs(settings));
    }

    private static Plan retire(ClusterSpec spec) {
        return new NodegroupPlanner(CATALOG, snapshotOf(spec), inputs(Settings.DEFAULTS)).retire("a", null);
    }

    private static Plan replace(ClusterSpec spec, String amiType) {
        return new NodegroupPlanner(CATALOG, snapshotOf(spec), inputs(Settings.DEFAULTS))
                .replace("a", new ReplacementOptions(null, new AmiType(amiType), List.of(), null, null));
    }

    private static Plan leave(WorkloadSpec workload) {
        Snapshot snapshot = snapshotOf(cluster().fargateProfile("shop", "shop").with(workload));
        return new FargatePlanner(CATALOG, snapshot, inputs(Settings.DEFAULTS))
                .leave(new LeaveFargateOptions("shop", new MoveDestination("a", null), false, List.of(), false, false));
    }

    private static Snapshot snapshotOf(ClusterSpec spec) {
        return Trial.planning(Sandbox.of(spec).ports(), Settings.DEFAULTS).snapshot();
    }

    private static PlanInputs inputs(Settings settings) {
        return new PlanInputs(settings, List.of(), Trial.TODAY, PlanOptions.NONE);
    }
}
