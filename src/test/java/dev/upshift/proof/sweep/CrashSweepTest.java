package dev.upshift.proof.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.settings.RunSettings;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.settings.Strategy;
import dev.upshift.plan.Action;
import dev.upshift.plan.Plan;
import dev.upshift.plan.planner.draft.PlanOptions;
import dev.upshift.port.Ports;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.proof.offline.OfflineTest;
import dev.upshift.proof.rollback.RollbackTest;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.spec.AddonSpec;
import dev.upshift.sandbox.spec.BudgetSpec;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.Quirk;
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
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The {@link CrashSweep} over upgrades and rollbacks. */
@Tag("slow")
class CrashSweepTest {
    private static final String AMI = "ami-0133";

    /** Waits of a poll or two, so that the sweep has every kind of moment but not hundreds of each. */
    private static final Timings SHORT = Timings.BRISK
            .with(Timing.RETRY, Duration.ofSeconds(2))
            .with(Timing.CONTROL_PLANE_UPDATE, Duration.ofSeconds(15))
            .with(Timing.API_SERVER_SWAP, Duration.ofSeconds(12))
            .with(Timing.STATUS_LAG, Duration.ofSeconds(12))
            .with(Timing.VERSION_FLIP, Duration.ofSeconds(12))
            .with(Timing.HIDDEN_WORK, Duration.ofSeconds(90));

    private static final Settings WIDE_CUSTOM_GROUP = new Settings(
            Settings.DEFAULTS.addons(),
            Map.of(
                    "custom",
                    new Settings.Group(2, Map.of(KubeVersion.parse("1.33"), new Settings.ImageChoice(null, AMI)))),
            List.of(),
            RunSettings.DEFAULTS);

    @TempDir
    private Path folder;

    @ParameterizedTest(name = "EKS forgets request tokens: {0}")
    @ValueSource(booleans = {false, true})
    void aStageWithEveryKindOfChange(boolean forgetful) {
        Quirks quirks = forgetful
                ? Quirks.DOCUMENTED.with(Quirk.TOKENS_FORGOTTEN, Quirk.API_SERVER_AWAY, Quirk.ADDON_UPDATE_TIMES_OUT)
                : Quirks.DOCUMENTED;
        ClusterSpec spec = ClusterSpec.cluster("shop", "1.32")
                .timings(SHORT)
                .quirks(quirks)
                .with(GroupSpec.named("general").zones(1))
                .with(GroupSpec.named("custom").zones(1).nodes(1).customAmi("ami-0132"))
                .ami(AMI, "1.33")
                .with(AddonSpec.selfManaged(DefaultAddon.VPC_CNI).setting("env.WARM_IP_TARGET", "5"))
                .with(WorkloadSpec.deployment("shop", "web").replicas(3))
                .with(BudgetSpec.named("shop", "web"))
                .fargateProfile("jobs", "jobs")
                .with(WorkloadSpec.deployment("jobs", "worker"));

        assertThat(sweep(spec, "1.33", WIDE_CUSTOM_GROUP))
                .contains(
                        "updateClusterVersion",
                        "updateNodegroupVersion",
                        "updateNodegroupConfig",
                        "updateAddon",
                        "createAddon")
                .contains("createLaunchTemplateVersion", "restart", "create", "replace");
    }

    @Test
    void aNodeGroupWithASoak() {
        ClusterSpec spec = ClusterSpec.cluster("shop", "1.35")
                .timings(SHORT)
                .with(GroupSpec.named("general").zones(1).nodes(1));
        PlanOptions soaking = PlanOptions.NONE.soaking(Duration.ofSeconds(30));
        Plan plan = Trial.of(Sandbox.of(spec), "1.36", Strategy.LOCKSTEP, soaking, folder)
                .saved()
                .plan();

        assertThat(plan.actions(Action.Soak.class)).hasSize(1);
        assertThat(sweep(() -> Sandbox.of(spec), ports -> plan)).contains("updateNodegroupVersion");
    }

    @Test
    void twoHopsBackToBack() {
        ClusterSpec spec = ClusterSpec.cluster("shop", "1.34")
                .timings(SHORT)
                .with(GroupSpec.named("general").zones(1).nodes(1));

        assertThat(sweep(spec, "1.36", Settings.DEFAULTS)).contains("updateClusterVersion");
    }

    @Test
    void anOfflineUpgradeWithEveryKindOfChange() {
        PlanOptions smallTestNode = new PlanOptions(
                Set.of(),
                Set.of(),
                new PlanOptions.TestNodes(Set.of(KubeVersion.parse("1.35")), "general", "m6i.large"),
                Set.of());
        assertThat(sweep(
                        () -> OfflineTest.guarded(OfflineTest.shop("1.34").timings(SHORT)),
                        ports -> Trial.planning(ports, Settings.DEFAULTS)
                                .upgrade(KubeVersion.parse("1.36"), Strategy.OFFLINE, smallTestNode)
                                .plan()))
                .contains(
                        "scaleNodegroup",
                        "cordon",
                        "deletePods",
                        "scale",
                        "setFailsClosed",
                        "createLaunchTemplateVersionOfType");
    }

    @Test
    void aRollWithItsSurgeReserved() {
        ClusterSpec spec = ClusterSpec.cluster("shop", "1.35")
                .timings(SHORT)
                .with(GroupSpec.named("general").zones(2).nodes(1));
        PlanOptions reserved = new PlanOptions(Set.of(), Set.of("general"), PlanOptions.TestNodes.NONE, Set.of());
        assertThat(sweep(
                        () -> Sandbox.of(spec),
                        ports -> Trial.planning(ports, Settings.DEFAULTS)
                                .upgrade(KubeVersion.parse("1.36"), Strategy.LOCKSTEP, reserved)
                                .plan()))
                .contains("reserve", "cancelReservation");
    }

    @Test
    void aRollbackIntoExtendedSupport() {
        Sandbox.State upgraded =
                RollbackTest.upgradedOutOfExtendedSupport(SHORT, folder).save();
        assertThat(sweep(
                        () -> Sandbox.of(upgraded),
                        ports -> Trial.planning(ports, Settings.DEFAULTS, RollbackTest.STOP_WORKER)
                                .rollback(null)
                                .plan()))
                .contains(
                        "enableExtendedSupport",
                        "scale",
                        "updateClusterVersion",
                        "updateNodegroupVersion",
                        "updateAddon");
    }

    private Set<String> sweep(ClusterSpec spec, String to, Settings settings) {
        return sweep(() -> Sandbox.of(spec), ports -> Trial.plan(ports, to, settings));
    }

    private Set<String> sweep(Supplier<Sandbox> cluster, Function<Ports, Plan> planner) {
        return new CrashSweep(folder).of(cluster, planner);
    }
}
