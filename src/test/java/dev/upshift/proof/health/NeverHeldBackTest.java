package dev.upshift.proof.health;

import static dev.upshift.proof.health.Applications.HOST;
import static dev.upshift.proof.health.Applications.NEW;
import static dev.upshift.proof.health.Applications.OLD;
import static dev.upshift.proof.health.Applications.WITH_URL;
import static dev.upshift.proof.health.Applications.blocked;
import static dev.upshift.proof.health.Applications.hasBegun;
import static dev.upshift.proof.health.Applications.inEveryPoll;
import static dev.upshift.proof.health.Applications.twoGroups;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Problem;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.Version;
import dev.upshift.model.controller.ReleaseHistory;
import dev.upshift.model.kube.Workload;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.settings.Strategy;
import dev.upshift.plan.Action;
import dev.upshift.plan.planner.migration.LeaveFargateOptions;
import dev.upshift.plan.planner.migration.MoveDestination;
import dev.upshift.port.EksPort;
import dev.upshift.port.PortException;
import dev.upshift.proof.PausesTest;
import dev.upshift.proof.controller.ControllersTest;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.proof.monitor.Interceptor;
import dev.upshift.proof.monitor.KillSwitch;
import dev.upshift.run.Outcome;
import dev.upshift.run.journal.RunEvent;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.Fault;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What restores service, or undoes a change, runs however unhealthy the applications are. */
class NeverHeldBackTest {
    @TempDir
    private Path folder;

    @Test
    void aTemporaryChangeIsUndoneBeforeTheRunStops() {
        Settings paced = new Settings(
                Settings.DEFAULTS.addons(),
                Map.of("general", new Settings.Group(2, Map.of())),
                List.of(),
                WITH_URL.run());
        Trial trial = Trial.of(twoGroups(), "1.34", paced, folder);
        AtomicInteger refusals = new AtomicInteger(3);

        Problem problem = blocked(() -> trial.applyAll(call -> {
            if (call.name().equals("updateNodegroupVersion")
                    && call.arguments().toString().contains("general")) {
                trial.probes.failing.add(HOST);
            } else if (call.name().equals("updateNodegroupConfig")
                    && !trial.probes.failing.isEmpty()
                    && refusals.getAndDecrement() > 0) {
                throw new PortException(PortException.Kind.BUSY, "Another update is in progress.", "Wait.");
            }
            return call.proceed();
        }));

        assertThat(problem.leftBehind()).isNull();
        assertThat(trial.world.group("general").updateConfig().maxUnavailable()).isEqualTo(1);
        assertThat(refusals).as("EKS was busy at first").hasNegativeValue();
    }

    @Test
    void aRollbackReplacesEveryNodeWhileAUrlFails() {
        Trial upgrade = Trial.of(twoGroups(), "1.34", Settings.DEFAULTS, folder);
        upgrade.finish();
        Trial back = new Trial(
                upgrade.sandbox,
                List.of(),
                ports -> Trial.planning(ports, WITH_URL).rollback(null).plan(),
                folder.resolve("back"));
        back.probes.failing.add(HOST);

        Outcome outcome = back.applyAll(inEveryPoll(() -> {
            if (hasBegun(back, Action.Verify.class)) {
                back.probes.failing.clear();
            }
        }));

        assertThat(outcome.kind()).isEqualTo(Outcome.Kind.FINISHED);
        assertThat(back.world.controlPlane()).isEqualTo(OLD);
    }

    @Test
    void theNodesComeBackFromZeroWhileAUrlFailsAlsoInARerun() {
        Trial trial = new Trial(
                twoGroups(), List.of(), ports -> Trial.plan(ports, "1.34", Strategy.OFFLINE, WITH_URL), folder);
        assertThatThrownBy(() -> trial.applyAll(killedAfter("updateClusterVersion", 1)))
                .isInstanceOf(KillSwitch.Killed.class);
        trial.probes.failing.add(HOST);

        Problem problem = PausesTest.problemOf(trial::applyAll);

        assertThat(problem.message()).contains("verif");
        assertThat(problem.leftBehind()).isNull();
        assertThat(trial.sandbox.fleet().nodes())
                .hasSize(3)
                .allMatch(node -> node.kubelet().equals(NEW));
    }

    @Test
    void anAddonThatTheNewControlPlaneBreaksIsUpdatedAndTheRunGoesOn() {
        Trial trial = Trial.of(twoGroups(), "1.34", WITH_URL, folder);
        ObjectRef coreDns = DefaultAddon.COREDNS.workload();
        AtomicReference<Instant> updatedAt = new AtomicReference<>(Instant.MAX);

        Outcome outcome = trial.applyAll(call -> {
            if (call.name().equals("updateClusterVersion")) {
                trial.sandbox.fleet().setCrashing(coreDns, true);
                trial.probes.failing.add(HOST);
            } else if (call.name().equals("updateAddon")
                    && call.argument(0, EksPort.AddonRequest.class).addon().equals("coredns")) {
                trial.sandbox.fleet().setCrashing(coreDns, false);
                updatedAt.set(trial.sandbox.now());
            } else if (trial.sandbox.now().minusSeconds(10).isAfter(updatedAt.get())) {
                trial.probes.failing.clear();
            }
            return call.proceed();
        });

        assertThat(outcome.kind()).isEqualTo(Outcome.Kind.FINISHED);
        assertThat(trial.messages(RunEvent.Type.UNHEALTHY)).isNotEmpty();
    }

    private Trial upgradingKarpenter(Settings settings) {
        return new Trial(
                ControllersTest.cluster("1.32", ControllersTest.karpenter("1.2.1")),
                List.of(),
                ports -> Trial.planning(ports, settings)
                        .controller("karpenter", Version.parse("1.9"), false)
                        .plan(),
                folder);
    }

    @Test
    void aControllerThatIsDamagedIsUpgraded() {
        Trial trial = upgradingKarpenter(Settings.DEFAULTS);
        ObjectRef karpenter = ObjectRef.of("Deployment", "kube-system", "karpenter");
        trial.sandbox.fleet().setCrashing(karpenter, true);

        Outcome outcome = trial.applyAll(call -> {
            if (call.name().equals("upgrade")
                    && call.argument(0, ReleaseHistory.class).release().name().equals("karpenter")) {
                trial.sandbox.fleet().setCrashing(karpenter, false);
            }
            return call.proceed();
        });

        assertThat(outcome.kind()).isEqualTo(Outcome.Kind.FINISHED);
    }

    @Test
    void aFailedHelmUpgradeIsRolledBackAfterACrashWhileAUrlFails() {
        Trial trial = upgradingKarpenter(WITH_URL);
        trial.sandbox.faults().add(Fault.BAD_RELEASE);
        assertThatThrownBy(() -> trial.applyAll(killedAfter("upgrade", 2))).isInstanceOf(KillSwitch.Killed.class);
        trial.probes.failing.add(HOST);

        assertThat(PausesTest.problemOf(trial::applyAll).message()).contains("rolled it back to chart 1.2.1");
    }

    @ParameterizedTest(name = "killed after edit {0}")
    @ValueSource(ints = {1, 2})
    void aFailedMoveIsRevertedAfterACrash(int edits) {
        ObjectRef db = ObjectRef.of("StatefulSet", "shop", "db");
        Trial trial = new Trial(
                ClusterSpec.cluster("shop", "1.34")
                        .with(GroupSpec.named("general").version("1.34"))
                        .fargateProfile("apps", "shop")
                        .with(WorkloadSpec.statefulSet("shop", "db")),
                List.of(),
                ports -> Trial.planning(ports, WITH_URL)
                        .leaveFargate(new LeaveFargateOptions(
                                "apps", new MoveDestination("general", null), false, List.of(), false, false))
                        .plan(),
                folder);
        Interceptor kill = killedAfter("setPlacement", edits);
        assertThatThrownBy(() -> trial.applyAll(call -> {
                    if (call.name().equals("setPlacement")) {
                        trial.probes.failing.add(HOST);
                        trial.sandbox.fleet().nodes().stream()
                                .filter(node -> node.isIn("general"))
                                .forEach(node -> trial.sandbox.fleet().cordon(node.name()));
                    }
                    return kill.intercept(call);
                }))
                .isInstanceOf(KillSwitch.Killed.class);

        assertThatThrownBy(trial::applyAll).isInstanceOf(UpshiftException.class);

        trial.sandbox.sleep(Duration.ofMinutes(10));
        Workload reverted = trial.sandbox.ports().kube().workload(db).orElseThrow();
        assertThat(reverted.leftFargate()).isNull();
        assertThat(reverted.replicas().ready()).isEqualTo(2);
    }

    private static Interceptor killedAfter(String name, int count) {
        AtomicInteger left = new AtomicInteger(count);
        return call -> {
            Object result = call.proceed();
            if (call.name().equals(name) && left.decrementAndGet() == 0) {
                throw new KillSwitch.Killed();
            }
            return result;
        };
    }
}
