package dev.upshift.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.sandbox.spec.BudgetSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GateRulesTest {
    private static final String INSIGHT =
            "{id: a, name: Deprecated APIs, category: upgrade-readiness, reason: In use., recommendation: Stop., ";

    private final Scene scene = Scene.of(Scene.shop());

    @Test
    void aSoundClusterPassesEveryGateAndItsVerification() {
        assertThat(scene.beforeUpgrade()).isEmpty();
        assertThat(scene.beforeReplacement()).isEmpty();
        assertThat(scene.afterwards()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            /eks/cluster/status                    | updating                               | blocker cluster-unhealthy
            /eks/cluster/healthIssues              | [{code: Ec2SubnetNotFound, message: m}] | blocker cluster-unhealthy
            /eks/cluster/subnetIds                 | [subnet-gone]                          | blocker control-plane-addresses
            /eks/nodegroups/0/status               | degraded                               | blocker nodegroup-unhealthy
            /eks/nodegroups/0/healthIssues         | [{code: AccessDenied, message: m}]     | warning nodegroup-unhealthy
            /eks/addons/0/status                   | update-failed                          | blocker addon-unhealthy
            /kubernetes/nodes/0/ready              | false                                  | blocker node-not-ready
            /kubernetes/nodes/0/kubelet            | '1.32'                                 | blocker kubelet-skew
            /kubernetes/nodes/0/kubelet            | '1.33'                                 |
            /kubernetes/defaultAddons/2/image      | kube-proxy:v1.32.6                     | blocker kube-proxy-skew
            /kubernetes/defaultAddons/2/image      | kube-proxy:v1.33.3                     |
            """)
    void beforeAHop(String pointer, String value, String verdict) {
        assertThat(Scene.verdicts(scene.set(pointer, value).beforeUpgrade()))
                .isEqualTo(Stream.ofNullable(verdict).toList());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            state: error, version: '1.36'   | blocker eks-insight
            state: warning, version: '1.36' | warning eks-insight
            state: unknown, version: '1.36' | warning eks-insight
            state: passing, version: '1.36' |
            state: error, version: '1.37'   |
            """)
    void anInsightCountsForItsOwnHop(String fields, String verdict) {
        scene.set("/eks/insights/-", INSIGHT + fields + "}");

        assertThat(Scene.verdicts(scene.beforeUpgrade()))
                .isEqualTo(Stream.ofNullable(verdict).toList());
    }

    @Test
    void aHopNeedsFiveFreeAddressesAndNoOtherUpdate() {
        assertThat(Scene.of(Scene.shop().freeAddresses(5, 5, 5)).beforeUpgrade())
                .isEmpty();
        assertThat(Scene.verdicts(Scene.of(Scene.shop().freeAddresses(2, 1, 1)).beforeUpgrade()))
                .containsExactly("blocker control-plane-addresses");

        scene.set(
                "/eks/updates/-",
                "{id: u, subject: {kind: cluster}, type: other, state: in-progress, params: {}, createdAt: '2026-12-01T09:00:00Z'}");
        assertThat(scene.beforeUpgrade())
                .singleElement()
                .matches(finding -> finding.rule().text().equals("update-in-progress") && finding.mayPass());
    }

    @ParameterizedTest
    @CsvSource({"3, true", "100%, true", "67%, true", "2, false", "66%, false"})
    void aBudgetThatCanNeverAllowAnEvictionBlocksARoll(String minAvailable, boolean blocks) {
        Scene tight = Scene.of(Scene.shop().with(BudgetSpec.named("app", "web").minAvailable(minAvailable)));

        assertThat(Scene.verdicts(tight.beforeReplacement()).contains("blocker budget-never-allows"))
                .isEqualTo(blocks);
        assertThat(tight.beforeReplacement(NodeSet.nodegroup("general"), Rule.Situation.FORCED))
                .noneMatch(Finding::blocks);
        assertThat(tight.beforeUpgrade()).isEmpty();
    }

    @Test
    void aBudgetThatSelectsNothingOrPodsElsewhereHoldsNoRoll() {
        Scene other = Scene.of(Scene.shop()
                .with(BudgetSpec.named("app", "nothing").maxUnavailable("0"))
                .with(GroupSpec.named("db").taint("db", "true"))
                .with(WorkloadSpec.statefulSet("app", "db").tolerating("db").onNodegroup("db"))
                .with(BudgetSpec.named("app", "db").maxUnavailable("0")));

        assertThat(other.beforeReplacement()).isEmpty();
        assertThat(Scene.verdicts(other.beforeReplacement(NodeSet.nodegroup("db"))))
                .contains("blocker budget-never-allows");
    }

    @Test
    void twoBudgetsOnOnePodBlockForGoodAndOneWithNoRoomForNow() {
        Scene twice = Scene.of(Scene.shop().with(BudgetSpec.named("app", "all").selecting(Map.of())));
        assertThat(twice.beforeReplacement())
                .singleElement()
                .matches(finding -> finding.rule().text().equals("pod-under-two-budgets") && !finding.mayPass());

        scene.set("/kubernetes/budgets/0/disruptionsAllowed", "0");
        assertThat(scene.beforeReplacement())
                .singleElement()
                .matches(finding -> finding.rule().text().equals("budget-no-room") && finding.mayPass());
    }

    @Test
    void aFargateRestartThatLosesDataNeedsConsent() {
        Scene jobs = Scene.of(Scene.shop()
                .fargateProfile("jobs", "jobs")
                .with(WorkloadSpec.deployment("jobs", "worker").emptyDir("scratch")));
        NodeSet worker = NodeSet.fargate(ObjectRef.of("Deployment", "jobs", "worker"));

        assertThat(Scene.verdicts(jobs.beforeReplacement(worker))).containsExactly("blocker restart-hazard");
        assertThat(jobs.beforeReplacement(worker, Rule.Situation.FORCED)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            /kubernetes/serverVersion              | '1.34'              | blocker version-behind
            /kubernetes/nodes/0/kubelet            | '1.34'              | blocker version-behind
            /kubernetes/nodes/0/kubelet            | '1.36'              | blocker kubelet-skew
            /eks/nodegroups/0/version              | '1.34'              | blocker version-behind
            /eks/addons/0/version                  | v1.14.2-eksbuild.4  | blocker addon-image
            /kubernetes/claims/0/bound             | false               | blocker claim-unbound
            /kubernetes/workloads/3/replicas/ready | 2                   | blocker workload-unhealthy
            /kubernetes/loadBalancers/0/addresses  | [other.example.com] | blocker load-balancer-changed
            /kubernetes/loadBalancers              | []                  | warning load-balancer-changed
            """)
    void afterAStage(String pointer, String value, String verdict) {
        assertThat(Scene.verdicts(scene.set(pointer, value).afterwards())).containsExactly(verdict);
    }

    @Test
    void gpuNodesMustAdvertiseTheirGpusAndLoosePodsBeReady() {
        Scene mixed =
                Scene.of(Scene.shop().with(GroupSpec.named("gpu").gpu()).with(WorkloadSpec.barePod("app", "loner")));
        assertThat(mixed.afterwards()).isEmpty();

        mixed.setEach("/kubernetes/nodes", "", "/allocatable/gpus", "0")
                .setEach("/kubernetes/pods", "loner", "/ready", "false");

        assertThat(Scene.verdicts(mixed.afterwards()))
                .containsExactlyInAnyOrder("blocker gpu-missing", "blocker pod-unhealthy");
    }
}
