package dev.upshift.proof.canary;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.kube.Pod;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How pods move to a canary. */
class BatchesTest {
    @TempDir
    private Path folder;

    private static ClusterSpec withServices(int nodes, int services, int replicas) {
        ClusterSpec spec = UndoScene.emptyCluster()
                .with(GroupSpec.named(UndoScene.GROUP).nodes(nodes).maxUnavailable(50));
        for (int index = 0; index < services; index++) {
            spec = spec.with(WorkloadSpec.deployment("shop", "service-" + index).replicas(replicas + index));
        }
        return spec;
    }

    private static ObjectRef service(int index) {
        return ObjectKind.DEPLOYMENT.named("shop", "service-" + index);
    }

    @Test
    void nodesThatBreakEverythingBreakOnePodOfTheLargestWorkload() {
        Trial trial = UndoScene.trial(withServices(3, 4, 6), "1", folder);
        IntStream.range(0, 4).forEach(index -> UndoScene.crashOnNewNodes(trial, service(index)));
        Map<ObjectRef, Integer> crashed = new HashMap<>();
        trial.sandbox.fleet().watchCrashes((workload, pods, at) -> crashed.merge(workload, pods, Math::max));

        UndoScene.requireUndone(trial);

        assertThat(crashed).containsExactly(Map.entry(service(3), 1));
    }

    @Test
    void batchesGrowWithThePodsThatAreReadyOnTheCanary() {
        Trial trial = UndoScene.trial(withServices(2, 4, 8), "1", folder);
        List<Integer> sizes = new ArrayList<>();
        UndoScene.applyUntil(trial, "canary/create");

        trial.applyAll(call -> {
            if (call.name().equals("evict")) {
                sizes.add(((List<?>) call.arguments().get(0)).size());
            }
            return call.proceed();
        });

        assertThat(sizes).startsWith(1, 1, 2, 4, 8);
    }

    /** The scheduler scores only a sample of these nodes, so about half of the moved pods miss the canary. */
    @Test
    @Tag("slow")
    void everyMovedWorkloadReachesTheCanaryOfALargeCluster() {
        Trial trial = UndoScene.trial(withServices(220, 6, 220), "1", folder);

        UndoScene.applyUntil(trial, "canary/confirm");

        assertThat(UndoScene.podsOf(trial, UndoScene.CANARY))
                .extracting(Pod::controllerOrSelf)
                .containsAll(
                        IntStream.range(0, 6).mapToObj(BatchesTest::service).toList());
    }
}
