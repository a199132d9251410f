package dev.upshift.proof.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.app.PlanService;
import dev.upshift.catalog.Components;
import dev.upshift.model.DefaultAddon;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Version;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.settings.Strategy;
import dev.upshift.plan.SavedPlan;
import dev.upshift.proof.controller.ControllersTest;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.ControllerSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.Quirks;
import dev.upshift.sandbox.spec.Timing;
import dev.upshift.sandbox.spec.Timings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The {@link CrashSweep} over every action about controllers and Karpenter's nodes. */
@Tag("slow")
class ControllerCrashSweepTest {
    private static final Timings SHORT = Timings.BRISK.with(Timing.RETRY, Duration.ofSeconds(2));

    @TempDir
    private Path folder;

    @Test
    void karpenterWithAProvisioningTest() {
        assertThat(sweep(
                        ControllersTest.cluster("1.32", ControllersTest.karpenter("1.2.1")),
                        planning -> planning.controller("karpenter", Version.parse("1.9"), true)))
                .contains("adoptCrd", "upgrade", "createTestPool", "deleteTestPool");
    }

    @Test
    void theLoadBalancerController() {
        ClusterSpec spec = ClusterSpec.cluster("shop", "1.32")
                .with(GroupSpec.named("system").nodes(1))
                .with(ControllerSpec.loadBalancerController("2.8.3", "1.8.4"));

        assertThat(sweep(spec, planning -> planning.controller(Components.LOAD_BALANCER_CONTROLLER, null, false)))
                .contains("applyCrd", "upgrade");
    }

    @ParameterizedTest
    @CsvSource({"LOCKSTEP, 1.14.1, setBudgets", "OFFLINE, 1.14.1, deleteNodes", "OFFLINE, 1.11.3, setBudgets"})
    void aHopWithKarpentersNodes(Strategy strategy, String release, String change) {
        ClusterSpec spec = ControllersTest.cluster("1.35", ControllersTest.karpenter(release))
                .without(DefaultAddon.COREDNS)
                .without(DefaultAddon.KUBE_PROXY)
                .without(DefaultAddon.VPC_CNI);

        assertThat(sweep(spec, planning -> planning.upgrade(KubeVersion.parse("1.36"), strategy)))
                .contains(change);
    }

    private Set<String> sweep(ClusterSpec spec, Function<PlanService, SavedPlan> planner) {
        return new CrashSweep(folder)
                .of(
                        () -> Sandbox.of(spec.quirks(Quirks.NONE).timings(SHORT)),
                        ports -> planner.apply(Trial.planning(ports, Settings.DEFAULTS))
                                .plan());
    }
}
