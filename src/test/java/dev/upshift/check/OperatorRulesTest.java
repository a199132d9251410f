package dev.upshift.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.upshift.catalog.Catalog;
import dev.upshift.check.rules.Readiness;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Severity;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.sandbox.spec.BudgetSpec;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OperatorRulesTest {
    private static final String PODS = "/kubernetes/pods";

    private static ClusterSpec onKarpenter() {
        return ClusterSpec.cluster("shop", "1.35").karpenterNodes("default", 3, "1.35");
    }

    @Test
    void aPrimaryWithReplicasIsANoteThatExplainsTheSwitchover() {
        Scene scene = Scene.of(Databases.withPostgres(Scene.shop(), "orders", 3, 1))
                .setEach(PODS, "orders", "/spec/emptyDirs", "[scratch-data, shm]");

        assertThat(verdicts(scene)).containsExactly("info operator-drain");
        assertThat(only(scene, "operator-drain").summary()).contains("db/orders-primary", "switchover");
        assertThat(Scene.verdicts(scene.beforeReplacement(NodeSet.nodegroup("general"), Rule.Situation.FORCED)))
                .containsExactly("warning operator-drain");
    }

    @Test
    void aLoneInstanceBlocksWithTheOperatorsOwnAdvice() {
        Finding finding = only(Scene.of(Databases.withPostgres(Scene.shop(), "orders", 1, 1)), "budget-never-allows");

        assertThat(finding.blocks()).isTrue();
        assertThat(finding.fix()).contains("spec.instances", "enablePDB").doesNotContain("--force");
    }

    @Test
    void aPrimaryWhoseReplicaIsNotReadyIsWaitedFor() {
        Scene scene = Scene.of(Databases.withPostgres(Scene.shop(), "orders", 2, 1))
                .setEach(PODS, "orders-2", "/ready", "false");

        assertThat(only(scene, "budget-no-room")).matches(finding -> finding.blocks() && finding.mayPass());
        assertThat(Scene.verdicts(scene.beforeUpgrade())).contains("blocker pod-unhealthy");
    }

    @Test
    void forceIsNotAdvisedForANodeGroupThatAlsoHasADatabase() {
        ClusterSpec strict = Scene.shop().with(BudgetSpec.named("app", "web").maxUnavailable("0"));
        assertThat(only(Scene.of(strict), "budget-never-allows").fix()).contains("--force-nodegroup general");

        assertThat(only(Scene.of(Databases.withPostgres(strict, "orders", 3, 1)), "budget-never-allows")
                        .fix())
                .doesNotContain("--force");
    }

    @Test
    void kafkasPdbIsLiftedOnlyByDrainCleanerAndNeverUnderKarpenter() {
        assertThat(verdicts(Scene.of(Databases.withKafka(Scene.shop(), true)))).containsExactly("info operator-drain");
        assertThat(only(Scene.of(Databases.withKafka(Scene.shop(), false)), "budget-never-allows")
                        .fix())
                .contains("Drain Cleaner");
        assertThat(verdicts(Scene.of(Databases.withKafka(onKarpenter(), true))))
                .containsExactly("blocker operator-drain");
    }

    @Test
    void onKarpentersNodesOnlyThePrimaryAwaitsACordon() {
        Evidence evidence = Scene.of(
                        Databases.withPostgres(Databases.withPostgres(onKarpenter(), "orders", 3, 1), "lone", 1, 1))
                .evidence();

        assertThat(evidence.podsIn("db"))
                .filteredOn(evidence::awaitsCordon)
                .extracting(Pod::name)
                .containsExactly("orders-1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
   longhorn.io/component: instance-manager                                                      | info operator-drain
   application: spilo, spilo-role: master                                                       | info operator-drain
   kubevirt.io: virt-launcher                                                                   | info operator-drain
   app: rook-ceph-osd                                                                           | blocker budget-no-room
   elasticsearch.k8s.elastic.co/cluster-name: logs                                              | blocker budget-no-room
   app.kubernetes.io/name: vault, component: server                                             | blocker budget-never-allows
   team: shop                                                                                   | blocker budget-never-allows
   """)
    void aPdbThatAllowsNothingIsJudgedByItsOperator(String labels, String verdict) {
        Scene scene = Scene.of(Scene.shop()
                        .with(WorkloadSpec.statefulSet("db", "one").replicas(1))
                        .with(BudgetSpec.named("db", "one")
                                .selecting(Map.of("held", "yes"))
                                .minAvailable("1")))
                .setEach(PODS, "one", "/labels", "{held: 'yes', " + labels + "}")
                .setEach("/kubernetes/budgets", "one", "/expectedPods", "1");

        assertThat(verdicts(scene)).containsExactlyInAnyOrder(verdict, "warning single-replica");
    }

    @Test
    void elasticsearchWithOneMasterAmongSeveralNodesBlocksForGood() {
        Scene scene = Scene.of(Scene.shop()
                        .with(WorkloadSpec.statefulSet("db", "es")
                                .replicas(3)
                                .label("elasticsearch.k8s.elastic.co/cluster-name", "logs"))
                        .with(BudgetSpec.named("db", "es").minAvailable("3")))
                .setEach(PODS, "es-0", "/labels/elasticsearch.k8s.elastic.co~1node-master", "'true'");

        assertThat(only(scene, "budget-never-allows").fix()).contains("three master nodes");
    }

    @Test
    void aCiRunnerIsLostWorkAndNotABarePod() {
        Scene scene = Scene.of(Scene.shop()
                .with(WorkloadSpec.barePod("ci", "build-1").label("job.runner.gitlab.com/pod", "a"))
                .with(WorkloadSpec.barePod("ci", "build-2").label("job.runner.gitlab.com/pod", "b")));

        assertThat(scene.check("1.36"))
                .singleElement()
                .matches(finding -> finding.severity() == Severity.WARNING
                        && finding.rule().text().equals("job-interrupted"));
    }

    @Test
    void anOperatorOfOnesOwnIsOneEntry(@TempDir Path folder) throws IOException {
        Snapshot snapshot = Scene.of(
                        Scene.shop().with(BudgetSpec.named("app", "web").maxUnavailable("0")))
                .snapshot();
        Path file = folder.resolve("operators.yaml");
        Files.writeString(
                file,
                "operators: {ours: {title: Ours, labels: {app: web}, drain: on-cordon, how: It moves., fix: Ask.}}");

        Evidence evidence = new Evidence(snapshot, Catalog.withOverlay(folder), LocalDate.parse("2026-12-25"), null);
        assertThat(Scene.verdicts(
                        Readiness.of(new CheckRequest(KubeVersion.parse("1.36"), null, Settings.DEFAULTS), evidence)))
                .containsExactly("info operator-drain");

        Files.writeString(
                file,
                "operators: {ours: {title: Ours, labels: {app: web}, drain: switchover, how: It moves., fix: Ask.}}");
        assertThatThrownBy(() -> Catalog.withOverlay(folder))
                .isInstanceOf(UpshiftException.class)
                .hasMessageContaining("roles");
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
