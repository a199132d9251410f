package dev.upshift.proof.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.settings.Strategy;
import dev.upshift.plan.SavedPlan;
import dev.upshift.plan.planner.draft.PlanOptions;
import dev.upshift.plan.planner.migration.LeaveFargateOptions;
import dev.upshift.plan.planner.migration.MoveDestination;
import dev.upshift.plan.planner.migration.ReplacementOptions;
import dev.upshift.port.Ports;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.proof.migration.LeaveFargateTest;
import dev.upshift.proof.migration.ReplaceTest;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.Quirks;
import dev.upshift.sandbox.spec.Timing;
import dev.upshift.sandbox.spec.Timings;
import dev.upshift.sandbox.spec.WorkloadSpec;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The {@link CrashSweep} over every action that moves pods. */
@Tag("slow")
class MoveCrashSweepTest {
    private static final Timings SHORT = Timings.BRISK
            .with(Timing.RETRY, Duration.ofSeconds(2))
            .with(Timing.POD_START, Duration.ofSeconds(3))
            .with(Timing.NODE_BOOT, Duration.ofSeconds(3));

    @TempDir
    private Path folder;

    @Test
    void leavingFargate() {
        LeaveFargateOptions exit =
                new LeaveFargateOptions("apps", new MoveDestination("general", null), true, List.of(), false, true);

        assertThat(sweep(
                        LeaveFargateTest.shop(),
                        ports -> Trial.planning(ports, Settings.DEFAULTS).leaveFargate(exit)))
                .contains(
                        "createCanary",
                        "deleteCanary",
                        "setRolloutStrategy",
                        "setPlacement",
                        "updateAddon",
                        "deleteFargateProfile");
    }

    @Test
    void replacingAGroupUnderAnAutoscaler() {
        ClusterSpec spec = ReplaceTest.shop("1.32", GroupSpec.named("old").amazonLinux2())
                .with(WorkloadSpec.deployment("kube-system", "scaler")
                        .replicas(1)
                        .pace("1", "0")
                        .image("r.example/cluster-autoscaler:v1.32.0"));

        assertThat(sweep(
                        spec,
                        ports ->
                                Trial.planning(ports, Settings.DEFAULTS).replace("old", ReplacementOptions.BY_DEFAULT)))
                .contains(
                        "createNodegroup",
                        "cordon",
                        "scaleNodegroup",
                        "setPlacement",
                        "relabel",
                        "evict",
                        "restart",
                        "deleteNodegroup");
    }

    @Test
    void replacingAGroupBetweenTwoHops() {
        ClusterSpec spec = ClusterSpec.cluster("shop", "1.31")
                .quirks(Quirks.NONE)
                .with(GroupSpec.named("old").amazonLinux2());
        PlanOptions options = new PlanOptions(Set.of(), Set.of(), PlanOptions.TestNodes.NONE, Set.of("old"));

        assertThat(sweep(
                        spec,
                        ports -> Trial.planning(ports, Settings.DEFAULTS)
                                .upgrade(KubeVersion.parse("1.33"), Strategy.LOCKSTEP, options)))
                .contains("createNodegroup", "deleteNodegroup", "updateNodegroupVersion");
    }

    @Test
    void rollingASelfManagedGroup() {
        KubeVersion to = KubeVersion.parse("1.36");

        assertThat(sweep(
                        ClusterSpec.cluster("shop", "1.35").quirks(Quirks.NONE).scalingGroup("own", 2),
                        ports -> Trial.planning(ports, ReplaceTest.naming("own", Map.of(to, 2L)))
                                .upgrade(to, Strategy.LOCKSTEP)))
                .contains("configureSelfManagedGroup", "evict", "terminate");
    }

    private Set<String> sweep(ClusterSpec spec, Function<Ports, SavedPlan> planner) {
        return new CrashSweep(folder).of(() -> Sandbox.of(spec.timings(SHORT)), planner.andThen(SavedPlan::plan));
    }
}
