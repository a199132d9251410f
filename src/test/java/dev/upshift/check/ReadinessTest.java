package dev.upshift.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.check.rules.Rules;
import dev.upshift.model.DefaultAddon;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.aws.CapacityType;
import dev.upshift.model.aws.UpdateConfig;
import dev.upshift.model.aws.ec2.QuotaClass;
import dev.upshift.model.kube.Node;
import dev.upshift.model.settings.Settings;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.spec.AddonSpec;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReadinessTest {
    private static final String OLD_FLOW =
            "{object: {apiVersion: flowcontrol.apiserver.k8s.io/v1beta3, kind: FlowSchema, name: bulk}, source: {type: %s, name: x}}";
    private static final String HOOK =
            "{configuration: {kind: MutatingWebhookConfiguration, name: h}, name: h, namespace: app, guardsPods: %s,"
                    + " pods: {requirements: [{key: app, operator: in, values: [%s]}]}}";

    private final Scene scene = Scene.of(Scene.shop());

    @Test
    void aSoundClusterHasNothingToReport() {
        assertThat(scene.check("1.36")).isEmpty();
    }

    @Test
    void nodesThatAPlanWouldReplaceInTimeDoNotBlockButAnEmptyGroupTooFarBehindDoes() {
        assertThat(at("1.32").check("1.37"))
                .noneMatch(Finding::blocks)
                .anyMatch(finding -> finding.rule().text().equals("kubelet-skew")
                        && finding.hop().minor() == 36);
        assertThat(verdicts(Scene.of(
                        Scene.shop().with(GroupSpec.named("empty").nodes(0).version("1.32")))))
                .containsExactly("blocker kubelet-skew");
    }

    @ParameterizedTest
    @CsvSource({
        "helm, 1.31, 1.33, blocker removed-api",
        "last-applied, 1.30, 1.33, blocker removed-api",
        "managed-fields, 1.31, 1.32, warning removed-api",
        "helm-hook, 1.31, 1.32, warning removed-api",
        "helm, 1.32, 1.33, warning removed-api",
        "helm, 1.30, 1.31, warning deprecated-api",
        "helm, 1.27, 1.28,"
    })
    void anApiBlocksOnlyWhereAHopRemovesItAndTheEvidenceIsFirm(
            String evidence, String from, String to, String verdict) {
        List<Finding> findings = at(from).set("/inventory/apiUses/-", OLD_FLOW.formatted(evidence))
                .check(to);

        assertThat(Scene.verdicts(findings))
                .filteredOn(found -> found.endsWith("-api"))
                .isEqualTo(Stream.ofNullable(verdict).toList());
    }

    @Test
    void theApiServersMetricNamesResourcesAndNotKinds() {
        Scene called = at("1.31")
                .set(
                        "/inventory/deprecatedCalls/-",
                        "{apiVersion: flowcontrol.apiserver.k8s.io/v1beta3, kind: flowschemas, name: x}");

        assertThat(called.check("1.32"))
                .filteredOn(finding -> finding.rule().text().equals("removed-api"))
                .singleElement()
                .matches(finding -> finding.summary().contains("FlowSchema"));
    }

    @ParameterizedTest
    @CsvSource({
        "git-repo-volume, objects, blocker git-repo-volume",
        "malformed-address, objects, warning malformed-address",
        "malformed-address, helm, blocker malformed-address",
        "ipvs-mode, objects, warning ipvs-mode",
        "anonymous-access, objects,",
        "dropped-metric, objects,",
        "stale-stored-version, objects, warning crd-stored-version",
        "unavailable-api-service, objects, warning api-service-unavailable",
        "selinux-mount-driver, objects,"
    })
    void aTraitCountsOnTheWayOrWhileItStands(String trait, String evidence, String verdict) {
        scene.set(
                "/inventory/traits/-",
                "{kind: %s, object: {kind: Thing, name: a}, source: {type: %s}, detail: ''}"
                        .formatted(trait, evidence));

        assertThat(verdicts(scene)).isEqualTo(Stream.ofNullable(verdict).toList());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /spec/emptyDirs          | [uploads, tmp]        | warning empty-dir
            /spec/emptyDirs          | [cache, tmp-volume]   | info empty-dir
            /spec/emptyDirs          | [istio-envoy]         |
            /spec/marks              | [writes-host-path]    | warning local-volume
            /spec/marks              | [do-not-disrupt]      | warning do-not-disrupt
            /spec/marks              | [not-safe-to-evict]   | warning do-not-disrupt
            /spec/tolerations        | [{}]                  | blocker tolerates-every-taint
            /spec/tolerations        | [{effect: no-execute}] |
            /spec/gracePeriodSeconds | 901                   | warning long-grace-period
            /spec/gracePeriodSeconds | 900                   |
            /controller              | null                  | blocker bare-pod
            /spec/nodeTerms          | [{requirements: [{key: disk, operator: exists}]}] | blocker pod-fits-nowhere
            """)
    void aPodThatWillNotMoveCleanly(String pointer, String value, String verdict) {
        scene.setEach("/kubernetes/pods", "web", pointer, value);

        assertThat(verdicts(scene)).isEqualTo(Stream.ofNullable(verdict).toList());
    }

    @Test
    void karpentersMarkHoldsKarpentersNodes() {
        Scene pool = Scene.of(ClusterSpec.cluster("shop", "1.35")
                .karpenterNodes("default", 2, "1.35")
                .with(WorkloadSpec.deployment("app", "web")));
        assertThat(verdicts(pool)).isEmpty();

        String node = pool.snapshot().kubernetes().nodes().get(0).name();
        pool.setEach("/kubernetes/pods", "web", "/spec/marks", "[do-not-disrupt]")
                .set(
                        "/inventory/traits/-",
                        "{kind: do-not-disrupt-node, object: {kind: Node, name: %s}, source: {type: objects}, detail: ''}"
                                .formatted(node));

        assertThat(pool.check("1.36"))
                .hasSize(2)
                .allMatch(finding -> finding.blocks() && finding.rule().text().equals("do-not-disrupt"));
    }

    @Test
    void aLocalVolumeOrAHostNameTiesAPodToANodeThatGoes() {
        scene.setEach("/kubernetes/pods", "web", "/spec/claims", "[data]");
        assertThat(verdicts(scene)).isEmpty();
        assertThat(verdicts(scene.set("/kubernetes/claims/0/node", "somewhere")))
                .containsExactly("blocker local-volume");

        String node = scene.snapshot().kubernetes().nodes().get(0).name();
        Scene pinned = Scene.of(
                Scene.shop().with(WorkloadSpec.deployment("app", "pinned").nodeSelector(Node.HOSTNAME_LABEL, node)));
        assertThat(verdicts(pinned)).containsExactly("blocker pod-fits-nowhere", "warning replicas-on-one-node");
    }

    @Test
    void withoutASurgePodsNeedRoomElsewhereInTheirOwnZone() {
        UpdateConfig minimal = new UpdateConfig(1, null, UpdateConfig.Strategy.MINIMAL);
        Function<WorkloadSpec, List<String>> with = workload -> verdicts(Scene.of(ClusterSpec.cluster("shop", "1.35")
                .with(GroupSpec.named("tight").nodes(3).updateConfig(minimal))
                .with(GroupSpec.named("other").nodes(1).zones(1))
                .with(workload)));

        assertThat(with.apply(WorkloadSpec.deployment("app", "small"))).isEmpty();
        assertThat(with.apply(
                        WorkloadSpec.deployment("app", "large").replicas(4).requests(3000, 1)))
                .containsExactly("warning no-room-for-pods");
        assertThat(with.apply(WorkloadSpec.statefulSet("app", "db").replicas(3).zonalVolumes()))
                .containsExactly("warning no-room-for-pods");
        assertThat(with.apply(
                        WorkloadSpec.deployment("app", "apart").replicas(4).onePer(Node.HOSTNAME_LABEL)))
                .containsExactly("warning no-room-for-pods");
    }

    @Test
    void eachGroupsSurgeMustFitItsOwnQuota() {

        assertThat(verdicts(Scene.of(Scene.shop().quota(QuotaClass.STANDARD, CapacityType.ON_DEMAND, 12 + 24))))
                .isEmpty();
        assertThat(verdicts(Scene.of(Scene.shop().quota(QuotaClass.STANDARD, CapacityType.ON_DEMAND, 12 + 23))))
                .containsExactly("blocker surge-quota");

        Scene gpus = Scene.of(Scene.shop()
                .with(GroupSpec.named("gpu").gpu().spot())
                .quota(QuotaClass.G_AND_VT, CapacityType.SPOT, 8));
        assertThat(gpus.check("1.36"))
                .singleElement()
                .extracting(Finding::fix)
                .asString()
                .contains("L-3819A6DF", "at least 32");
    }

    @Test
    void crashingPodsThatUseUpABudgetAreNamed() {
        Sandbox sandbox = Sandbox.of(Scene.shop());
        sandbox.fleet().setCrashing(ObjectRef.of("Deployment", "app", "web"), true);

        assertThat(verdicts(Scene.of(sandbox))).contains("blocker crashing-pod-holds-budget");
        assertThat(verdicts(Scene.of(sandbox).set("/kubernetes/budgets/0/alwaysEvictsUnhealthy", "true")))
                .containsExactly("warning workload-unhealthy");
    }

    @ParameterizedTest
    @CsvSource({"true, lone, blocker webhook-single-pod", "false, lone, warning webhook-single-pod", "true, web,"})
    void aWebhookThatFailsClosedNeedsASecondPod(boolean guardsPods, String app, String verdict) {
        Scene hooked = Scene.of(
                        Scene.shop().with(WorkloadSpec.deployment("app", "lone").replicas(1)))
                .set("/inventory/webhooks/-", HOOK.formatted(guardsPods, app));

        assertThat(verdicts(hooked))
                .contains("warning single-replica")
                .filteredOn(found -> found.contains("webhook"))
                .isEqualTo(Stream.ofNullable(verdict).toList());
    }

    @Test
    void aMissingProbeWarns() {
        assertThat(verdicts(scene.setEach("/kubernetes/workloads", "web", "/template/marks", "[no-readiness-probe]")))
                .containsExactly("warning no-readiness-probe");
    }

    @Test
    void whatAnImageMustHaveIsAskedOnlyOfImagesThatAreTheUsers() {
        ClusterSpec own = ClusterSpec.cluster("shop", "1.32")
                .with(GroupSpec.named("al2").amazonLinux2())
                .selfManagedNodes(1, "1.32");
        Scene ubuntu = Scene.of(own)
                .set("/kubernetes/nodes/2/osImage", "Ubuntu 20.04")
                .setEach("/kubernetes/pods", "kube-proxy", "/spec/marks", "[mounts-runtime-socket]");

        assertThat(Scene.verdicts(ubuntu.check("1.36")))
                .contains(
                        "blocker amazon-linux-2",
                        "warning containerd-1",
                        "warning cgroup-v1",
                        "warning runtime-socket");
        assertThat(Scene.verdicts(ubuntu.check("1.34"))).doesNotContain("warning containerd-1", "warning cgroup-v1");
        assertThat(at("1.32").check("1.36"))
                .extracting(each -> each.rule().text())
                .doesNotContain("amazon-linux-2", "containerd-1", "cgroup-v1", "runtime-socket");
    }

    @Test
    void aSharedVolumeWithSeLinuxLabelsWarnsAt137() {
        scene.set(
                        "/inventory/traits/-",
                        "{kind: selinux-mount-driver, object: {kind: CSIDriver, name: a}, source: {type: objects}, detail: ''}")
                .setEach("/kubernetes/pods", "web", "/spec/claims", "[data]");
        assertThat(scene.check("1.37")).isEmpty();

        assertThat(Scene.verdicts(scene.setEach("/kubernetes/pods", "web", "/spec/marks", "[selinux-label]")
                        .check("1.37")))
                .containsExactly("warning selinux-shared-volume");
    }

    @Test
    void addonsBlockOnlyWhenTheyHaveNowhereToGo() {
        assertThat(Scene.verdicts(at("1.34").check("1.35"))).contains("info addon-update-needed");
        assertThat(verdicts(scene.set("/offerings/addonBuilds", "[]"))).containsExactly("blocker no-addon-build");
        assertThat(verdicts(Scene.of(Scene.shop().with(AddonSpec.selfManaged(DefaultAddon.COREDNS)))))
                .containsExactly("warning addon-self-managed");
    }

    @ParameterizedTest
    @CsvSource({
        "2026-12-27, leaves standard support on 2027-03-27",
        "2027-03-27, $365 a month more",
        "2028-03-27, has had no support"
    })
    void supportDatesAndTheirPrice(String today, String words) {
        assertThat(scene.on(today).check("1.35"))
                .singleElement()
                .extracting(Finding::summary)
                .asString()
                .contains(words);
    }

    @ParameterizedTest
    @CsvSource({"1.34, true", "1.35, false", "1.37, false", "1.38, true"})
    void aKubectlMoreThanOneMinorFromTheTargetWarns(String kubectl, boolean warns) {
        CheckRequest outlook =
                new CheckRequest(KubeVersion.parse("1.36"), KubeVersion.parse(kubectl), Settings.DEFAULTS);

        assertThat(Scene.verdicts(Rules.beforePlanning(outlook, scene.evidence()))
                        .contains("warning kubectl-skew"))
                .isEqualTo(warns);
    }

    @Test
    void aComponentIsFoundByItsHelmReleaseToo() {
        scene.set(
                "/inventory/releases/-",
                "{namespace: a, name: b, revision: 1, chart: istiod, chartVersion: 1.29.0, appVersion: 1.29.0}");

        assertThat(verdicts(scene)).containsExactly("warning component-version");
    }

    private static Scene at(String version) {
        return Scene.of(ClusterSpec.cluster("shop", version).with(GroupSpec.named("general")));
    }

    private static List<String> verdicts(Scene scene) {
        return Scene.verdicts(scene.check("1.36"));
    }
}
