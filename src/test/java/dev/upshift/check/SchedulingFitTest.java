package dev.upshift.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.aws.UpdateConfig;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import org.junit.jupiter.api.Test;

/** The node of group {@code tight} is drained with no surge, so its pod has only the node of group {@code other}. */
class SchedulingFitTest {
    private static final String PODS = "/kubernetes/pods";

    private static Scene scene(WorkloadSpec resident) {
        return Scene.of(ClusterSpec.cluster("shop", "1.35")
                        .with(GroupSpec.named("tight")
                                .nodes(1)
                                .updateConfig(new UpdateConfig(1, null, UpdateConfig.Strategy.MINIMAL)))
                        .with(GroupSpec.named("other").nodes(1))
                        .with(WorkloadSpec.deployment("app", "mover")
                                .replicas(1)
                                .onNodegroup("tight")
                                .hostPort(443))
                        .with(resident.replicas(1).onNodegroup("other")))
                .setEach(PODS, "mover", "/spec/nodeTerms", "[]");
    }

    private static WorkloadSpec resident() {
        return WorkloadSpec.deployment("tools", "resident");
    }

    private static boolean fits(Scene scene) {
        return scene.beforeReplacement(NodeSet.nodegroup("tight")).stream()
                .noneMatch(finding -> finding.rule().text().equals("no-room-for-pods"));
    }

    @Test
    void aHostPortIsTakenOnce() {
        assertThat(fits(scene(resident().hostPort(80)))).isTrue();
        assertThat(fits(scene(resident().hostPort(443)))).isFalse();
    }

    @Test
    void theAntiAffinityOfAPodThatIsAlreadyThereCountsInTheNamespacesThatItNames() {
        assertThat(fits(scene(resident().awayFrom("elsewhere", "mover")))).isTrue();
        assertThat(fits(scene(resident().awayFrom("app", "mover")))).isFalse();
    }

    @Test
    void everyResourceCountsWhereTheSnapshotHasTheNodesAmounts() {
        Scene scene = scene(resident()).setEach(PODS, "mover", "/spec/requests/others", "{vpc.amazonaws.com/efa: 1}");
        assertThat(fits(scene)).isTrue();

        assertThat(fits(scene.setEach("/kubernetes/nodes", "", "/allocatable/others", "{ephemeral-storage: 9}")))
                .isFalse();
        assertThat(fits(scene.setEach("/kubernetes/nodes", "", "/allocatable/others", "{vpc.amazonaws.com/efa: 1}")))
                .isTrue();
        assertThat(fits(scene.setEach(PODS, "resident", "/spec/requests/others", "{vpc.amazonaws.com/efa: 1}")))
                .isFalse();
    }

    @Test
    void whatIsNotSimulatedIsNamed() {
        Scene scene = scene(resident()).setEach(PODS, "mover", "/spec/marks", "[unmodelled-placement]");

        assertThat(Scene.verdicts(scene.beforeReplacement(NodeSet.nodegroup("tight"))))
                .contains("info placement-not-simulated");
    }

    @Test
    void theSandboxsSchedulerKeepsTheSameRules() {
        Scene crowded = Scene.of(ClusterSpec.cluster("shop", "1.35")
                .with(GroupSpec.named("only").nodes(1))
                .with(WorkloadSpec.deployment("app", "port").hostPort(443))
                .with(WorkloadSpec.deployment("app", "shy").replicas(1).awayFrom("tools", "late"))
                .with(WorkloadSpec.deployment("tools", "late").replicas(1)));

        assertThat(crowded.snapshot().kubernetes().pods())
                .filteredOn(pod -> pod.node() == null)
                .extracting(pod -> pod.workload().name())
                .containsExactly("port", "late");
    }
}
