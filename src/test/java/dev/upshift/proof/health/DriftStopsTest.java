package dev.upshift.proof.health;

import static dev.upshift.proof.health.Applications.API;
import static dev.upshift.proof.health.Applications.HOST;
import static dev.upshift.proof.health.Applications.OLD;
import static dev.upshift.proof.health.Applications.WITH_URL;
import static dev.upshift.proof.health.Applications.after;
import static dev.upshift.proof.health.Applications.blocked;
import static dev.upshift.proof.health.Applications.crashOnNewNodes;
import static dev.upshift.proof.health.Applications.hasBegun;
import static dev.upshift.proof.health.Applications.inEveryPoll;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.upshift.model.Finding;
import dev.upshift.model.Owner;
import dev.upshift.model.Problem;
import dev.upshift.model.RuleId;
import dev.upshift.model.controller.NodePool;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.Node;
import dev.upshift.model.settings.ObjectPattern;
import dev.upshift.model.settings.RunSettings;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.settings.Timeout;
import dev.upshift.plan.Action;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.proof.monitor.Interceptor;
import dev.upshift.proof.monitor.KillSwitch;
import dev.upshift.run.Outcome;
import dev.upshift.run.RunOptions;
import dev.upshift.run.journal.RunEvent;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.ControllerSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.Timing;
import dev.upshift.sandbox.spec.WorkloadSpec;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Karpenter replaces no further node while the applications are unhealthy. */
class DriftStopsTest {
    private static final int NODES = 10;

    @TempDir
    private Path folder;

    private static ClusterSpec cluster(Duration driftDelay) {
        return ClusterSpec.cluster("shop", OLD.toString())
                .zones(1)
                .timing(Timing.CONTROL_PLANE_UPDATE, Duration.ofMinutes(3))
                .timing(Timing.DRIFT_DELAY, driftDelay)
                .timing(Timing.POD_STOP, Duration.ofSeconds(80))
                .with(GroupSpec.named("system").nodes(1))
                .with(ControllerSpec.karpenter("1.9.2", "system").nodePool("default"))
                .karpenterNodes("default", NODES, OLD.toString())
                .with(WorkloadSpec.deployment("shop", "api")
                        .replicas(NODES)
                        .nodeSelector(Node.NODEPOOL_LABEL, "default"));
    }

    private Trial upgrading(Settings settings) {
        return Trial.of(cluster(Duration.ofMinutes(1)), "1.34", settings, folder);
    }

    private Trial withApiCrashingOnNewNodes() {
        Trial trial = upgrading(Settings.DEFAULTS);
        crashOnNewNodes(trial.sandbox, API);
        return trial;
    }

    private static long oldNodes(Trial trial) {
        return trial.sandbox.fleet().nodes().stream()
                .filter(node ->
                        node.compute() == Compute.KARPENTER && node.kubelet().equals(OLD))
                .count();
    }

    private static List<NodePool.Budget> budgets(Trial trial) {
        return trial.sandbox.ports().karpenter().nodePools().get(0).budgets();
    }

    private static void requireHeld(Trial trial, long atLeastOld) {
        assertThat(budgets(trial)).contains(NodePool.Budget.HOLD);
        assertThat(trial.note().changes()).singleElement().asString().contains("default");
        trial.sandbox.sleep(Duration.ofHours(1));
        assertThat(oldNodes(trial)).isGreaterThanOrEqualTo(atLeastOld);
    }

    private static void requireFinished(Trial trial, Outcome outcome) {
        assertThat(outcome.kind()).isEqualTo(Outcome.Kind.FINISHED);
        assertThat(oldNodes(trial)).isZero();
        assertThat(budgets(trial)).isEmpty();
        assertThat(trial.note().brackets()).isEmpty();
        assertThat(trial.monitor.breachesAtRest()).isEmpty();
    }

    @Test
    void theHoldComesBackAndARerunReleasesItOnlyOnceTheApplicationHasRecovered() {
        Trial trial = withApiCrashingOnNewNodes();

        Problem problem = blocked(trial::applyAll);

        assertThat(problem.findings()).extracting(Finding::object).containsExactly(API);
        assertThat(problem.leftBehind()).isNotNull();
        requireHeld(trial, NODES - 2);
        assertThat(blocked(trial::applyAll).message()).contains("karpenter/default/release");
        requireHeld(trial, NODES - 2);

        trial.sandbox.fleet().setWorkingNodes(API, null);
        requireFinished(trial, trial.applyAll());
    }

    @Test
    void theSameRunGoesOnIfTheApplicationRecovers() {
        Trial trial = withApiCrashingOnNewNodes();

        Outcome outcome = trial.applyAll(inEveryPoll(() -> {
            if (oldNodes(trial) < NODES && budgets(trial).contains(NodePool.Budget.HOLD)) {
                trial.sandbox.fleet().setWorkingNodes(API, null);
            }
        }));

        requireFinished(trial, outcome);
        assertThat(trial.events)
                .extracting(RunEvent::type)
                .containsSubsequence(
                        RunEvent.Type.UNHEALTHY, RunEvent.Type.CHANGE, RunEvent.Type.RECOVERED, RunEvent.Type.CHANGE);
    }

    @Test
    void abandoningReleasesTheHoldInSpiteOfTheDamage() {
        Trial trial = withApiCrashingOnNewNodes();
        blocked(trial::applyAll);

        assertThat(trial.apply(trial.options(RunOptions.Extent.ABANDON)).kind()).isEqualTo(Outcome.Kind.ABANDONED);

        assertThat(budgets(trial)).isEmpty();
    }

    @Test
    void aSupersedingPlanKeepsTheHoldAndCanPutItBackToo() {
        Trial trial = withApiCrashingOnNewNodes();
        blocked(trial::applyAll);
        trial.sandbox.fleet().setWorkingNodes(API, null);
        trial.sandbox.sleep(Duration.ofMinutes(10));
        trial.planAgain("1.34", Settings.DEFAULTS);
        RunOptions superseding = trial.options(RunOptions.Extent.ALL_STAGES).with(new RunOptions.Supersede(""));

        blocked(() ->
                trial.apply(superseding, after("setBudgets", () -> crashOnNewNodes(trial.sandbox, API)), () -> false));

        requireHeld(trial, NODES - 4);
        trial.sandbox.fleet().setWorkingNodes(API, null);
        requireFinished(trial, trial.applyAll());
    }

    @ParameterizedTest(name = "the check is only unknown: {0}")
    @ValueSource(booleans = {false, true})
    void aHealthCheckHoldsDriftToo(boolean unknown) {
        RunSettings impatient = new RunSettings(
                Map.of(),
                Map.of(Timeout.GATE, Duration.ofMinutes(1)),
                WITH_URL.run().healthUrls(),
                List.of(),
                List.of());
        Trial trial = upgrading(new Settings(Settings.DEFAULTS.addons(), Map.of(), List.of(), impatient));
        Interceptor breaking = inEveryPoll(() -> {
            if (hasBegun(trial, Action.AwaitNodes.class)) {
                (unknown ? trial.probes.unreachable : trial.probes.failing).add(HOST);
            }
        });

        if (unknown) {
            Outcome paused = trial.applyAll(breaking);
            assertThat(paused.exitCode().number()).isEqualTo(5);
            assertThat(paused.message()).contains("still unknown after 1m");
            assertThat(paused.leftBehind()).isNotNull();
        } else {
            assertThat(blocked(() -> trial.applyAll(breaking)).findings())
                    .extracting(Finding::rule)
                    .containsExactly(RuleId.HEALTH_URL);
        }

        requireHeld(trial, unknown ? NODES / 2 : NODES - 2);
        trial.probes.failing.clear();
        trial.probes.unreachable.clear();
        requireFinished(trial, trial.applyAll());
    }

    /** The moments are before and after the record, its copy, and the change of the NodePool. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6})
    void aRunThatIsKilledWhileItHoldsDriftIsResumed(int moment) {
        Trial trial = withApiCrashingOnNewNodes();
        KillSwitch kill = new KillSwitch(moment);
        assertThatThrownBy(() -> trial.applyAll(call ->
                        trial.messages(RunEvent.Type.UNHEALTHY).isEmpty() ? call.proceed() : kill.intercept(call)))
                .isInstanceOf(KillSwitch.Killed.class);
        assertThat(trial.note().brackets())
                .hasSizeGreaterThanOrEqualTo(budgets(trial).contains(NodePool.Budget.HOLD) ? 1 : 0);

        blocked(trial::applyAll);

        requireHeld(trial, NODES - 3);
        trial.sandbox.fleet().setWorkingNodes(API, null);
        requireFinished(trial, trial.applyAll());
    }

    @Test
    void aNodePoolThatThePlanMayNotHoldIsLeftAloneAndTheRunSaysSo() {
        Settings ownedByArgo = new Settings(
                Settings.DEFAULTS.addons(),
                Map.of(),
                List.of(new Settings.Ownership(new ObjectPattern("NodePool/*"), Owner.ARGO_CD)),
                RunSettings.DEFAULTS);
        Trial trial = Trial.of(cluster(Duration.ofMinutes(25)), "1.34", ownedByArgo, folder);

        Problem problem = blocked(() -> trial.applyAll(inEveryPoll(() -> {
            if (hasBegun(trial, Action.AwaitNodes.class)) {
                crashOnNewNodes(trial.sandbox, API);
            }
        })));

        assertThat(problem.findings()).extracting(Finding::object).containsExactly(API);
        assertThat(trial.messages(RunEvent.Type.WARNING))
                .filteredOn(message -> message.contains("may not hold the drift of NodePool default"))
                .hasSize(1);
        assertThat(trial.monitor.changesMade()).noneMatch(change -> change.contains("setBudgets"));
    }
}
