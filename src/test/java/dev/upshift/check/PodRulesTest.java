package dev.upshift.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Severity;
import dev.upshift.model.kube.Node;
import dev.upshift.sandbox.spec.BudgetSpec;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodRulesTest {
    private static final String PODS = "/kubernetes/pods";
    private static final String BUDGETS = "/kubernetes/budgets";
    private static final String HOOK =
            "{configuration: {kind: MutatingWebhookConfiguration, name: %s}, name: h, namespace: app, guardsPods: %s, guardsRestart: %s, pods: {requirements: [{key: app, operator: in, values: [%s]}]}}";

    private final Scene scene = Scene.of(Scene.shop());

    private static Scene onKarpenter() {
        return Scene.of(ClusterSpec.cluster("shop", "1.35")
                .karpenterNodes("default", 2, "1.35")
                .with(WorkloadSpec.deployment("app", "web")));
    }

    @Test
    void karpentersAnnotationCountsOnADaemonSetUnlessTheNodePoolOverridesIt() {
        Scene pool = onKarpenter().setEach(PODS, "kube-proxy", "/spec/marks", "[do-not-disrupt]");
        assertThat(verdicts(pool)).containsExactly("blocker do-not-disrupt");

        pool.set(
                "/surroundings",
                "{controllers: {nodePools: [{name: default, owner: upshift, nodeClass: default, ready: true, terminationGracePeriod: 1h}]}}");
        assertThat(only(pool, "do-not-disrupt").severity()).isEqualTo(Severity.WARNING);
    }

    @ParameterizedTest
    @CsvSource({"72, blocker do-not-disrupt", "1, warning do-not-disrupt", "-1,"})
    void aDurationHoldsUntilItRunsOut(int hoursLeft, String verdict) {
        Scene pool = onKarpenter();
        pool.setEach(
                PODS,
                "web",
                "/spec/doNotDisruptUntil",
                "'" + pool.snapshot().takenAt().plus(Duration.ofHours(hoursLeft)) + "'");

        assertThat(verdicts(pool)).isEqualTo(Stream.ofNullable(verdict).toList());
    }

    @Test
    void aPdbThatKubernetesCannotComputeBlocksForGood() {
        ClusterSpec job = Scene.shop()
                .with(WorkloadSpec.podOf(ObjectRef.of("Job", "app", "load"), "load"))
                .with(BudgetSpec.named("app", "load"));
        assertThat(only(Scene.of(job), "budget-never-allows").fix()).contains("integer minAvailable");

        scene.setEach(BUDGETS, "web", "/disruptionsAllowed", "0").setEach(BUDGETS, "web", "/expectedPods", "0");
        assertThat(verdicts(scene)).as("its status is only late").containsExactly("blocker budget-no-room");
        assertThat(only(scene.setEach(BUDGETS, "web", "/syncFailure", "no scale"), "budget-never-allows")
                        .summary())
                .contains("no scale");
        assertThat(only(scene.setEach(BUDGETS, "web", "/maxUnavailable", "null"), "budget-never-allows")
                        .summary())
                .contains("neither");
    }

    @Test
    void aPodThatIsNotReadyCanGoWhileItsPdbIsMet() {
        scene.setEach(PODS, "web", "/ready", "false").setEach(BUDGETS, "web", "/disruptionsAllowed", "0");

        assertThat(verdicts(scene.setEach(BUDGETS, "web", "/currentHealthy", "2")))
                .isEmpty();
        assertThat(verdicts(scene.setEach(BUDGETS, "web", "/currentHealthy", "1")))
                .containsExactly("blocker budget-no-room");
    }

    @Test
    void aRolloutIsOneWorkloadAcrossItsReplicaSets() {
        ClusterSpec spec = Scene.shop().with(rolloutPod("6cf78c66c5"));
        assertThat(only(Scene.of(spec), "single-replica").object()).isEqualTo(ObjectRef.of("Rollout", "app", "pay"));

        assertThat(verdicts(Scene.of(spec.with(rolloutPod("7d9b5f4c8"))))).doesNotContain("warning single-replica");
    }

    private static WorkloadSpec rolloutPod(String hash) {
        return WorkloadSpec.podOf(ObjectRef.of("ReplicaSet", "app", "pay-" + hash), "pay-" + hash + "-a")
                .label("rollouts-pod-template-hash", hash);
    }

    @Test
    void loneControllersAreNotesAndWhatHasAVolumeComesFirst() {
        Scene lone = Scene.of(Scene.shop()
                        .with(WorkloadSpec.deployment("app", "api").replicas(1))
                        .with(WorkloadSpec.deployment("app", "elected").replicas(1))
                        .with(WorkloadSpec.deployment("app", "known")
                                .replicas(1)
                                .image("mirror.example/external-dns:v0.16.1"))
                        .with(WorkloadSpec.statefulSet("app", "mysql")
                                .replicas(1)
                                .zonalVolumes()))
                .setEach(PODS, "elected", "/spec/marks", "[elects-leader]");

        assertThat(lone.check("1.36"))
                .filteredOn(finding -> finding.rule().text().equals("single-replica"))
                .extracting(
                        finding -> finding.severity() + " " + finding.object().name())
                .startsWith("WARNING mysql", "WARNING api")
                .contains("INFO elected", "INFO known")
                .hasSize(4);
    }

    @Test
    void aLongGracePeriodOnKarpentersNodesWarnsWhereThePodCanMoveToAManagedOne() {
        ClusterSpec spec = ClusterSpec.cluster("shop", "1.35")
                .karpenterNodes("default", 2, "1.35")
                .with(WorkloadSpec.deployment("app", "web").nodeSelector(Node.NODEPOOL_LABEL, "default"))
                .with(GroupSpec.named("general"));
        Scene slow = Scene.of(spec).setEach(PODS, "web", "/spec/gracePeriodSeconds", "3600");

        assertThat(verdicts(slow)).containsExactly("info long-grace-period");
        assertThat(verdicts(slow.setEach(PODS, "web", "/spec/nodeTerms", "[]")))
                .containsExactly("warning long-grace-period");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
   /spec/images     | [docker.io/bitnami/redis:7.0.11-debian-11-r12] | true
   /spec/initImages | [bitnami/os-shell:12]                          | true
   /spec/images     | [gcr.io/kubebuilder/kube-rbac-proxy:v0.15.0]   | true
   /spec/marks      | [never-pulls]                                  | true
   /spec/images     | [bitnami/redis]                                | false
   /spec/images     | [docker.io/bitnamilegacy/redis:7.0.11]         | false
   /spec/images     | [mirror.example/bitnami/redis:7.0.11]          | false
   """)
    void anImageThatANewNodeCannotPullWarns(String pointer, String value, boolean warns) {
        assertThat(verdicts(scene.setEach(PODS, "web", pointer, value)))
                .isEqualTo(warns ? List.of("warning image-not-pullable") : List.of());
    }

    @Test
    void aTerminatingPodIsReportedOnlyWhenAFinalizerHoldsIt() {
        assertThat(verdicts(scene.setEach(PODS, "web", "/terminating", "true"))).isEmpty();
        assertThat(verdicts(scene.setEach(PODS, "web", "/spec/marks", "[held-by-finalizer]")))
                .containsExactly("warning pod-held-by-finalizer");
    }

    @Test
    void theWebhooksOfOnePodAreOneFindingAndTheWorstSpeaks() {
        Scene hooked = Scene.of(
                        Scene.shop().with(WorkloadSpec.deployment("app", "lone").replicas(1)))
                .set("/inventory/webhooks/-", HOOK.formatted("mild", false, false, "lone"))
                .set("/inventory/webhooks/-", HOOK.formatted("pods", true, false, "lone"));

        assertThat(only(hooked, "webhook-single-pod"))
                .matches(finding -> finding.blocks() && finding.object().name().equals("pods"));
    }

    @ParameterizedTest
    @CsvSource({
        "true, true, gone, blocker webhook-unavailable",
        "false, false, gone, warning webhook-unavailable",
        "true, true, pair, warning webhook-without-pdb",
        "true, false, pair,",
        "true, true, web,"
    })
    void aWebhookThatFailsClosedMustKeepAPod(boolean guardsPods, boolean guardsOwn, String app, String verdict) {
        Scene hooked = Scene.of(Scene.shop().with(WorkloadSpec.deployment("app", "pair")))
                .set("/inventory/webhooks/-", HOOK.formatted("h", guardsPods, guardsOwn, app));

        assertThat(verdicts(hooked)).isEqualTo(Stream.ofNullable(verdict).toList());
    }

    @Test
    void aWebhookWithoutPodsOnlyWarnsIfNamespacesMustOptInToIt() {
        scene.set("/inventory/webhooks/-", HOOK.formatted("h", true, false, "gone"));
        assertThat(verdicts(scene)).containsExactly("blocker webhook-unavailable");

        assertThat(verdicts(scene.set("/inventory/webhooks/0/optIn", "true")))
                .containsExactly("warning webhook-unavailable");
    }

    @Test
    void aWebhookThatGuardsItsOwnPodsMustNotHaveThemAllOnOneNode() {
        Scene hooked = Scene.of(Scene.shop().with(WorkloadSpec.deployment("app", "pair")))
                .set("/inventory/webhooks/-", HOOK.formatted("h", true, true, "pair"));
        hooked.setEach(
                PODS,
                "pair",
                "/node",
                hooked.snapshot().kubernetes().nodes().get(0).name());

        assertThat(verdicts(hooked)).contains("blocker webhook-without-pdb");
    }

    @ParameterizedTest
    @CsvSource({
        "pod-webhook-without-service, blocker webhook-unavailable",
        "eviction-webhook, info webhook-on-evictions"
    })
    void aWebhookWithoutAServiceBlocksAndOneOnEvictionsIsANote(String trait, String verdict) {
        scene.set(
                "/inventory/traits/-",
                "{kind: %s, object: {kind: MutatingWebhookConfiguration, name: h}, source: {type: objects}, detail: h}"
                        .formatted(trait));

        assertThat(verdicts(scene)).containsExactly(verdict);
    }

    private static List<String> verdicts(Scene scene) {
        return Scene.verdicts(scene.check("1.36"));
    }

    private static Finding only(Scene scene, String rule) {
        List<Finding> found = scene.check("1.36").stream()
                .filter(finding -> finding.rule().text().equals(rule))
                .toList();
        assertThat(found).hasSize(1);
        return found.get(0);
    }
}
