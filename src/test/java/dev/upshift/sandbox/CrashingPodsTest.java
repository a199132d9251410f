package dev.upshift.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.sandbox.spec.BudgetSpec;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.WorkingNodes;
import dev.upshift.sandbox.spec.WorkloadSpec;
import dev.upshift.store.Json;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CrashingPodsTest {
    private static final ObjectRef WEB = ObjectRef.of("Deployment", "app", "web");
    private static final KubeVersion OLD = KubeVersion.parse("1.31");

    private final ClusterSpec spec = ClusterSpec.cluster("shop", "1.32")
            .with(GroupSpec.named("old").version("1.31"))
            .with(GroupSpec.named("new"))
            .with(WorkloadSpec.deployment("app", "web").replicas(4));
    private Sandbox sandbox;

    @ParameterizedTest
    @CsvSource({
        "0, 0",
        "1, 1",
        "9, 1",
        "10, 2",
        "30, 3",
        "70, 4",
        "150, 5",
        "309, 5",
        "310, 6",
        "609, 6",
        "610, 7",
        "3610, 17"
    })
    void restartsFollowTheKubeletsBackOffAndStayAfterARecovery(int seconds, int restarts) {
        sandbox = Sandbox.of(spec);
        sandbox.fleet().setCrashing(WEB, true);
        sandbox.sleep(Duration.ofSeconds(seconds));
        reload();
        assertThat(pods()).extracting(Pod::restarts).containsOnly(restarts);

        sandbox.fleet().setCrashing(WEB, false);
        sandbox.sleep(Duration.ofHours(1));
        assertThat(pods()).allMatch(Pod::ready).extracting(Pod::restarts).containsOnly(restarts);
    }

    @Test
    void podsCrashOnlyOnNewerKubeletsAndRecoverWhenTheyMoveBack() {
        sandbox = Sandbox.of(spec);
        sandbox.fleet().setWorkingNodes(WEB, new WorkingNodes(OLD, List.of()));
        reload();
        drain("old");
        assertThat(pods()).hasSize(4).allMatch(pod -> pod.isFailing() && pod.restarts() > 0);

        sandbox.model()
                .autoscale(
                        "old",
                        sandbox.ports()
                                        .eks()
                                        .nodegroup("old")
                                        .orElseThrow()
                                        .scaling()
                                        .desired()
                                + 1);
        sandbox.sleep(Duration.ofMinutes(5));
        drain("new");
        assertThat(pods()).hasSize(4).allMatch(pod -> pod.ready() && pod.restarts() == 0);
    }

    @ParameterizedTest
    @CsvSource({"1.32.4-20261026, true", "1.32.1-20250101, false"})
    void podsCrashOnAnotherAmiRelease(String working, boolean ready) {
        sandbox = Sandbox.of(spec);
        reload();
        sandbox.fleet().setWorkingNodes(WEB, new WorkingNodes(OLD.next(), List.of(working)));
        drain("old");
        assertThat(pods()).extracting(Pod::ready).containsOnly(ready);
    }

    @ParameterizedTest
    @CsvSource({"2, false, true", "3, false, false", "3, true, true"})
    void aCrashingPodIsEvictedOnlyIfItsBudgetIsMetOrAlwaysAllowsIt(
            String minAvailable, boolean alwaysAllows, boolean evicted) {
        BudgetSpec budget = BudgetSpec.named("app", "web").minAvailable(minAvailable);
        sandbox = Sandbox.of(ClusterSpec.cluster("shop", "1.32")
                .with(GroupSpec.named("old").nodes(2).version("1.31"))
                .with(GroupSpec.named("new").nodes(1))
                .with(WorkloadSpec.deployment("app", "web").replicas(3).onePer(Node.HOSTNAME_LABEL))
                .with(alwaysAllows ? budget.alwaysEvictingUnhealthyPods() : budget));
        sandbox.fleet().setWorkingNodes(WEB, new WorkingNodes(OLD, List.of()));
        List<Pod> before = pods();
        before.forEach(pod -> sandbox.fleet().evictPods(pod.node(), false));

        assertThat(pods())
                .filteredOn(Pod::terminating)
                .extracting(Pod::name)
                .isEqualTo(before.stream()
                        .filter(pod -> evicted && pod.isFailing())
                        .map(Pod::name)
                        .toList());
        assertThat(before).filteredOn(Pod::isFailing).hasSize(1);
    }

    private void drain(String group) {
        List<String> nodes = sandbox.fleet().nodes().stream()
                .filter(node -> node.isIn(group))
                .map(Node::name)
                .toList();
        nodes.forEach(sandbox.fleet()::cordon);
        nodes.forEach(node -> sandbox.fleet().evictPods(node, false));
        sandbox.sleep(Duration.ofMinutes(1));
    }

    private void reload() {
        sandbox =
                Sandbox.of(Json.MAPPER.readValue(Json.MAPPER.writeValueAsString(sandbox.save()), Sandbox.State.class));
    }

    private List<Pod> pods() {
        return sandbox.ports().kube().podsIn("app");
    }
}
