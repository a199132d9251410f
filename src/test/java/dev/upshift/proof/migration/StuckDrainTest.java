package dev.upshift.proof.migration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Problem;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.PodSpec;
import dev.upshift.model.settings.Settings;
import dev.upshift.proof.Operator;
import dev.upshift.proof.PausesTest;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a drain waits for, and what it says when the wait does not end. */
class StuckDrainTest {
    private static final ObjectRef WEB = ObjectRef.of("Deployment", "shop", "web");

    @TempDir
    private Path folder;

    private final Sandbox sandbox = RetireTest.crowdedOntoOld(
            ClusterSpec.cluster("shop", "1.34")
                    .with(WorkloadSpec.deployment("shop", "web").replicas(2)),
            2);

    private Trial retiring(Settings settings) {
        return new Trial(
                sandbox,
                List.of(),
                ports -> Trial.planning(ports, settings).retire("old", null).plan(),
                folder);
    }

    @Test
    void aFinalizerIsNamedAndTheDoctorDoesNotAdviseUncordoning() {
        Trial trial = retiring(Settings.DEFAULTS);
        Pod pod = sandbox.ports().kube().podsIn("shop").get(0);
        Pod held = new Pod(
                "shop",
                "held",
                Map.of(),
                WEB,
                pod.node(),
                Pod.Phase.RUNNING,
                false,
                true,
                null,
                pod.spec().withPlacement(List.of(), List.of(PodSpec.Mark.HELD_BY_FINALIZER)),
                0);

        Problem problem =
                PausesTest.problemOf(() -> trial.applyAll(call -> call.name().equals("pods")
                        ? Stream.concat(sandbox.ports().kube().pods().stream(), Stream.of(held))
                                .toList()
                        : call.proceed()));

        assertThat(problem.message()).contains("Pod shop/held has stopped, but a finalizer");
        assertThat(problem.findings())
                .singleElement()
                .extracting(Finding::fix)
                .asString()
                .contains("kubectl get pod -n shop held");
        assertThat(new Operator(sandbox, folder).doctor())
                .contains("drain-unfinished", "--abandon")
                .doesNotContain("roll-unfinished", "kubectl uncordon");
    }

    @Test
    void theWaitForReplacementsObeysAnIgnore() throws IOException {
        Files.writeString(folder.resolve("upshift.yaml"), """
ignores:
  - {rule: workload-unhealthy, object: Deployment/shop/web, reason: It is being replaced., expires: 2099-01-01}
""");
        Operator operator = new Operator(sandbox, folder);
        operator.plan("retire-nodegroup --nodegroup old");
        sandbox.fleet().setCrashing(WEB, true);

        operator.apply(0, "");
        assertThat(sandbox.ports().eks().nodegroupNames()).containsExactly("new");
    }
}
