package dev.upshift.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.catalog.BreakingChanges;
import dev.upshift.catalog.Catalog;
import dev.upshift.check.Rule.Situation;
import dev.upshift.check.apis.BreakingChange;
import dev.upshift.check.apis.ComponentApi;
import dev.upshift.check.moves.TargetGroupFit;
import dev.upshift.check.rollback.RollbackConditions;
import dev.upshift.check.rules.RollbackReadiness;
import dev.upshift.check.versions.ReleaseDrift;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.RuleId;
import dev.upshift.model.Source;
import dev.upshift.model.Version;
import dev.upshift.model.aws.CapacityType;
import dev.upshift.model.aws.GroupDetail;
import dev.upshift.model.aws.Issue;
import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.aws.ec2.Machine;
import dev.upshift.model.aws.ec2.QuotaClass;
import dev.upshift.model.aws.ec2.ScalingGroupSettings;
import dev.upshift.model.aws.ec2.TrafficSource;
import dev.upshift.model.controller.NodePool;
import dev.upshift.model.kube.ApiUse;
import dev.upshift.model.kube.FeatureUsage;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.release.Part;
import dev.upshift.model.release.Release;
import dev.upshift.model.release.ReleaseVersion;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.policy.Attachments;
import dev.upshift.policy.NodeRoles;
import dev.upshift.policy.addon.AddonFindings;
import dev.upshift.policy.addon.AddonUpdatePath;
import dev.upshift.sandbox.spec.BudgetSpec;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Each case builds a cluster twice: with the fault that a blocker is about, and with something that only resembles it. */
class NearMissTest {
    static final String PODS = "/kubernetes/pods";
    static final String NODES = "/kubernetes/nodes";
    private static final String POOLS = "/surroundings/controllers";

    static final UpdateSubject GENERAL = UpdateSubject.nodegroup("general");

    interface Case {
        List<Finding> findings(boolean fault);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource({
        "ofPods",
        "ofHealth",
        "ofVersions",
        "ofKarpenter",
        "ofRollback",
        "dev.upshift.check.DoctorNearMisses#ofDoctor",
        "ofMoves"
    })
    void theFaultBlocksAndTheNearMissDoesNot(RuleId rule, Case cluster) {
        assertThat(Scene.verdicts(cluster.findings(true))).contains("blocker " + rule);
        assertThat(Scene.verdicts(cluster.findings(false))).doesNotContain("blocker " + rule);
    }

    static Stream<Arguments> ofPods() {
        return Stream.of(
                of(
                        RuleId.BARE_POD,
                        fault -> shop().setEach(PODS, "web", "/controller", "null")
                                .setEach(PODS, "web", "/spec/marks", fault ? "[]" : "[safe-to-evict]")
                                .beforeReplacement()),
                of(
                        RuleId.POD_UNDER_TWO_BUDGETS,
                        fault -> Scene.of(Scene.shop()
                                        .with(BudgetSpec.named(fault ? "app" : "other", "all")
                                                .selecting(Map.of())))
                                .beforeReplacement()),
                of(
                        RuleId.POD_FITS_NOWHERE,
                        fault -> shop().setEach(
                                        PODS,
                                        "web",
                                        "/spec/nodeTerms",
                                        "[{requirements: [{key: disk, operator: exists}]}]")
                                .setEach(NODES, "", fault ? "/labels/disc" : "/labels/disk", "ssd")
                                .beforeReplacement()),
                of(RuleId.SURGE_QUOTA, fault -> tight(fault ? Situation.FORCED : Situation.SURGE_RESERVED)),
                of(RuleId.SURGE_ADDRESSES, fault -> tight(fault ? Situation.SURGE_RESERVED : Situation.MINIMAL_SURGE)));
    }

    static Stream<Arguments> ofHealth() {
        return Stream.of(
                of(
                        RuleId.NODE_NOT_READY,
                        fault -> shop().set(NODES + "/0/cordoned", "true")
                                .set(NODES + "/0/ready", String.valueOf(!fault))
                                .beforeUpgrade()),
                of(
                        RuleId.CLUSTER_UNHEALTHY,
                        fault -> shop().set("/eks/cluster/status", "updating")
                                .beforeReplacement(
                                        NodeSet.nodegroup("general"), fault ? Situation.FORCED : Situation.ROLLBACK)),
                of(
                        RuleId.ADDON_UNHEALTHY,
                        fault -> shop().setEach("/eks/addons", "coredns", "/status", "degraded")
                                .setEach("/eks/addons", "coredns", "/name", fault ? "coredns" : "adot")
                                .beforeReplacement()),
                of(
                        RuleId.UPDATE_IN_PROGRESS,
                        fault -> shop().add(
                                        "/eks/updates",
                                        update(
                                                GENERAL,
                                                Update.Type.OTHER,
                                                fault ? Update.State.IN_PROGRESS : Update.State.FAILED,
                                                Instant.EPOCH))
                                .beforeUpgrade()),
                of(
                        RuleId.CLAIM_UNBOUND,
                        fault -> shop().set("/kubernetes/claims/0/bound", "false")
                                .set("/kubernetes/claims/0/name", fault ? "data" : "new")
                                .afterwards()),
                of(
                        RuleId.WORKLOAD_UNHEALTHY,
                        fault -> shop().setEach("/kubernetes/workloads", "web", "/replicas/ready", "2")
                                .setEach("/kubernetes/workloads", "web", "/name", fault ? "web" : "new")
                                .beforeUpgrade()),
                of(
                        RuleId.POD_UNHEALTHY,
                        fault -> Scene.of(Scene.shop().with(WorkloadSpec.barePod("app", "loner")))
                                .setEach(PODS, "loner", "/ready", "false")
                                .setEach(PODS, "loner", "/name", fault ? "loner" : "new")
                                .afterwards()));
    }

    static Stream<Arguments> ofVersions() {
        return Stream.of(
                of(
                        RuleId.AMAZON_LINUX_2,
                        fault -> Scene.of(ClusterSpec.cluster("shop", "1.31")
                                        .with(GroupSpec.named("old").amazonLinux2()))
                                .check(fault ? "1.33" : "1.32")),
                of(
                        RuleId.VERSION_BEHIND,
                        fault -> shop().set(NODES + "/0/kubelet", fault ? "'1.34'" : "'1.36'")
                                .afterwards()),
                of(
                        RuleId.ADDON_IMAGE,
                        fault -> shop().setEach("/eks/addons", "coredns", "/version", "v1.9.3-eksbuild.1")
                                .setEach(
                                        PODS,
                                        "coredns",
                                        "/spec/images",
                                        fault ? "['eks/coredns:v1.9.2-eksbuild.1']" : "['eks/coredns:v1.9.3']")
                                .afterwards()),
                of(
                        RuleId.COMPONENT_API,
                        fault -> ComponentApi.judge(
                                        new ApiUse(
                                                new ObjectRef("karpenter.sh/v1beta1", "NodePool", null, "default"),
                                                Source.of(Source.Type.RENDERED)),
                                        KubeVersion.parse(fault ? "1.33" : "1.30"),
                                        Catalog.bundled().components())
                                .stream()
                                .toList()),
                of(
                        RuleId.RELEASE_DRIFT,
                        fault -> ReleaseDrift.of(
                                        new Release(
                                                null,
                                                List.of(new Release.Entry(
                                                        Part.KUBERNETES,
                                                        Release.KUBERNETES,
                                                        new ReleaseVersion(fault ? "1.36" : "1.35"))),
                                                List.of()),
                                        shop().evidence())
                                .toList()),
                of(RuleId.ADDON_VALUES_REJECTED, fault -> {
                    Snapshot snapshot = shop().set(
                                    "/offerings/addonValues",
                                    "[{addon: coredns, configured: true, verdicts: [{version: v1.9.3, rejections: [{path: [a], cause: unknown-key}]}, {version: v1.9.2, rejections: []}]}]")
                            .snapshot();
                    return new AddonFindings(snapshot, Settings.DEFAULTS, "coredns")
                            .of(new AddonUpdatePath.Update(
                                    Version.parse("v1.9.1"),
                                    Version.parse(fault ? "v1.9.3" : "v1.9.2"),
                                    KubeVersion.parse("1.36")));
                }));
    }

    @ParameterizedTest
    @CsvSource({"node-class-al2, 1.33", "git-repo-volume, 1.36", "malformed-address, 1.36"})
    void aBreakingChangeBlocksFromItsVersionOn(String rule, String from) {
        FeatureUsage.Kind kind =
                FeatureUsage.Kind.valueOf(rule.toUpperCase(Locale.ROOT).replace('-', '_'));
        FeatureUsage usage = new FeatureUsage(kind, ObjectRef.of("Thing", "a"), Source.of(Source.Type.RENDERED), "");
        KubeVersion version = KubeVersion.parse(from);
        BreakingChanges changes = Catalog.bundled().breakingChanges();

        assertThat(BreakingChange.judge(usage, version, changes)).get().matches(Finding::blocks);
        assertThat(BreakingChange.judge(usage, version.previous(), changes)).isEmpty();
    }

    static Stream<Arguments> ofKarpenter() {
        return Stream.of(
                of(
                        RuleId.NODEPOOL_NOT_READY,
                        fault -> karpenter()
                                .set(POOLS + "/nodeClasses/0/ready", "false")
                                .set(POOLS + "/nodeClasses/0/name", fault ? "default" : "unused")
                                .check("1.36")),
                of(
                        RuleId.NODEPOOL_AT_LIMIT,
                        fault -> karpenter()
                                .add(POOLS + "/nodePools/0/limits", new NodePool.Limit("cpu", fault ? 8 : 9, 8))
                                .check("1.36")),
                of(
                        RuleId.ALIAS_UNRESOLVED,
                        fault -> karpenter()
                                .set(
                                        POOLS + "/nodeClasses/0/published",
                                        "[{kubernetes: '1.36', exists: " + !fault + "}]")
                                .check("1.36")));
    }

    static Stream<Arguments> ofRollback() {
        return Stream.of(
                of(
                        RuleId.ROLLBACK_IMPOSSIBLE,
                        fault -> RollbackConditions.unmet(
                                upgraded(Update.Type.VERSION_UPDATE, fault ? 7 * 24 : 7 * 24 - 1)
                                        .evidence())),
                of(
                        RuleId.ROLLBACK_IMPOSSIBLE,
                        fault -> RollbackConditions.unmet(
                                upgraded(fault ? Update.Type.VERSION_ROLLBACK : Update.Type.VERSION_UPDATE, 1)
                                        .evidence())),
                of(
                        RuleId.ROLLBACK_IMPOSSIBLE,
                        fault -> RollbackConditions.unmet(
                                upgraded(fault ? Update.Type.CONFIG_UPDATE : Update.Type.VERSION_UPDATE, 1)
                                        .evidence())),
                of(
                        RuleId.ROLLBACK_IMPOSSIBLE,
                        fault -> RollbackConditions.unmet(upgraded(Update.Type.VERSION_UPDATE, 1)
                                .on(fault ? "2027-12-02" : "2027-12-01")
                                .evidence())),
                of(
                        RuleId.ROLLBACK_NODES,
                        fault -> beforeRollback(shop().set("/eks/nodegroups/0/version", "'1.34'")
                                .setEach(NODES, "", "/kubelet", "'1.34'")
                                .set(NODES + "/0/kubelet", fault ? "'1.35'" : "'1.33'"))));
    }

    static Stream<Arguments> ofMoves() {
        return Stream.of(
                of(
                        RuleId.TARGET_TOO_SMALL,
                        fault -> arriving(shop().setEach(NODES, "", "/cordoned", "true")
                                .set(NODES + "/0/cordoned", String.valueOf(fault)))),
                of(
                        RuleId.TARGET_TOO_SMALL,
                        fault -> arriving(
                                shop().setEach(PODS, "web", "/spec/requests/cpuMillis", fault ? "2500" : "1500"))),
                of(
                        RuleId.ARCHITECTURE_DIFFERS,
                        fault -> arriving(
                                shop().set(NODES + "/0/labels/kubernetes.io~1arch", fault ? "arm64" : "amd64"))),
                of(RuleId.NODE_ROLE_SHARED, fault -> {
                    String role = "arn:aws:iam::111122223333:role/nodes";
                    GroupDetail group = GroupDetail.of("general", role, Map.of());
                    Machine machine = new Machine("i-1", fault ? role : role + "-2", null);
                    return NodeRoles.beforeDeleting(group, List.of(), List.of(role), List.of(machine)).stream()
                            .toList();
                }),
                of(
                        RuleId.LOAD_BALANCER_ATTACHED,
                        fault -> new Attachments(shop().snapshot().cluster(), attached("old", "web"))
                                .beforeDeleting(List.of(attached("new", fault ? "api" : "web")), "new").stream()
                                        .toList()));
    }

    static Arguments of(RuleId rule, Case cluster) {
        return Arguments.of(rule, cluster);
    }

    static Scene shop() {
        return Scene.of(Scene.shop());
    }

    private static List<Finding> tight(Situation situation) {
        return Scene.of(Scene.shop()
                        .quota(QuotaClass.STANDARD, CapacityType.ON_DEMAND, 12)
                        .freeAddresses(6, 6, 6))
                .beforeReplacement(NodeSet.nodegroup("general"), situation);
    }

    private static Scene karpenter() {
        return Scene.of(ClusterSpec.cluster("shop", "1.35")
                        .karpenterNodes("default", 2, "1.35")
                        .with(WorkloadSpec.deployment("app", "karpenter")
                                .image("mirror.example/karpenter/controller:1.14.1")))
                .set("/surroundings", "{controllers: {}}")
                .set(POOLS + "/nodePools", "[{name: default, owner: upshift, nodeClass: default, ready: true}]")
                .set(
                        POOLS + "/nodeClasses",
                        "[{name: default, owner: upshift, ready: true, amis: {terms: [{alias: al2023@v20261201}]}}]");
    }

    private static Scene upgraded(Update.Type type, int hoursAgo) {
        Scene scene = shop().set("/eks/updates", "[]");
        Instant at = scene.snapshot().takenAt().minus(Duration.ofHours(hoursAgo));
        return scene.add("/eks/updates", update(UpdateSubject.CLUSTER, type, Update.State.SUCCESSFUL, at));
    }

    private static List<Finding> beforeRollback(Scene scene) {
        ControlPlaneMove move = new ControlPlaneMove(KubeVersion.parse("1.34"), ProjectedVersions.NONE, Set.of());
        return RollbackReadiness.beforeControlPlane(move, List.of(), Instant.MAX, scene.evidence());
    }

    static Update update(UpdateSubject subject, Update.Type type, Update.State state, Instant at, Issue... errors) {
        return new Update("u-1", subject, type, state, Update.Params.NONE, at, List.of(errors));
    }

    /** As many pods again as the web shop has. */
    private static List<Finding> arriving(Scene scene) {
        Evidence evidence = scene.evidence();
        Pod template = evidence.workload(ObjectKind.DEPLOYMENT.named("app", "web"))
                .orElseThrow()
                .nextPod();
        return new TargetGroupFit(evidence.snapshot().eks().nodegroups().get(0), evidence).judge(List.of(template));
    }

    private static ScalingGroupSettings attached(String nodegroup, String targetGroup) {
        return ScalingGroupSettings.untouched(nodegroup, "eks-" + nodegroup)
                .with(new TrafficSource(TrafficSource.Kind.TARGET_GROUP, targetGroup));
    }
}
