package dev.upshift.proof.health;

import static dev.upshift.proof.health.Applications.API;
import static dev.upshift.proof.health.Applications.HOST;
import static dev.upshift.proof.health.Applications.NEW;
import static dev.upshift.proof.health.Applications.OLD;
import static dev.upshift.proof.health.Applications.WITH_URL;
import static dev.upshift.proof.health.Applications.after;
import static dev.upshift.proof.health.Applications.blocked;
import static dev.upshift.proof.health.Applications.crashOnNewNodes;
import static dev.upshift.proof.health.Applications.deploy;
import static dev.upshift.proof.health.Applications.hasBegun;
import static dev.upshift.proof.health.Applications.restarting;
import static dev.upshift.proof.health.Applications.settings;
import static dev.upshift.proof.health.Applications.twoGroups;
import static dev.upshift.proof.health.Applications.updatesOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Problem;
import dev.upshift.model.Reason;
import dev.upshift.model.RuleId;
import dev.upshift.model.kube.Node;
import dev.upshift.model.settings.Hook;
import dev.upshift.model.settings.Settings;
import dev.upshift.plan.Action;
import dev.upshift.port.BackupPort;
import dev.upshift.port.PortException;
import dev.upshift.proof.PausesTest;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.proof.migration.RetireTest;
import dev.upshift.proof.monitor.Interceptor;
import dev.upshift.run.Outcome;
import dev.upshift.run.RunOptions;
import dev.upshift.run.journal.RunEvent;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.spec.BudgetSpec;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Once an application is damaged, nothing further is disrupted, and no rerun forgives the damage. */
class DamageTest {
    private static final ObjectRef LATE = ObjectRef.of("Deployment", "shop", "late");

    @TempDir
    private Path folder;

    private Trial upgrading(Settings settings) {
        return Trial.of(twoGroups(), "1.34", settings, folder);
    }

    /** Only the stage's baseline knows that {@code late} was ever healthy. */
    private Trial withWorkloadDeployedAfterPlanning() {
        Trial trial = upgrading(Settings.DEFAULTS);
        deploy(trial.sandbox, WorkloadSpec.deployment("shop", "late").onNodegroup("general"));
        crashOnNewNodes(trial.sandbox, LATE);
        return trial;
    }

    @Test
    void anApplicationThatDiesInTheFirstNodeGroupKeepsTheSecondUntouched() {
        Trial trial = upgrading(Settings.DEFAULTS);
        crashOnNewNodes(trial.sandbox, API);

        Problem problem = blocked(trial::applyAll);

        assertThat(problem.findings())
                .singleElement()
                .extracting(Finding::summary)
                .asString()
                .contains("shop/api has 0 of 2 pods ready (CrashLoopBackOff)");
        assertThat(updatesOf(trial, "legacy")).isEmpty();
        List<String> order = trial.events.stream()
                .filter(event -> String.valueOf(event.step()).endsWith("nodegroup/general"))
                .map(event -> event.type().name())
                .toList();
        assertThat(order)
                .as("reported during the update, which is seen to its end")
                .containsSubsequence("UNHEALTHY", "PROGRESS", "STEP_DONE");

        trial.sandbox.fleet().setWorkingNodes(API, null);
        assertThat(trial.applyAll().kind()).isEqualTo(Outcome.Kind.FINISHED);
        assertThat(trial.monitor.breachesAtRest()).isEmpty();
    }

    @ParameterizedTest(name = "it begins only in the verification: {0}")
    @ValueSource(booleans = {false, true})
    void aCrashLoopIsFoundAlthoughItsPodsAreReadyAtEveryLook(boolean late) {
        Trial trial = upgrading(Settings.DEFAULTS);
        Instant start = trial.sandbox.now();
        Interceptor crashLoop = restarting(
                API,
                pod -> hasBegun(trial, late ? Action.Verify.class : Action.RollNodegroup.class)
                        ? (int) Duration.between(start, trial.sandbox.now()).toSeconds() / 40
                        : 0);

        Problem problem = PausesTest.problemOf(() -> trial.applyAll(crashLoop));

        assertThat(problem.reason()).isEqualTo(late ? Reason.STEP_FAILED : Reason.BLOCKED);
        assertThat(problem.findings())
                .singleElement()
                .extracting(Finding::summary)
                .asString()
                .contains("shop/api keeps restarting");
        assertThat(updatesOf(trial, "legacy")).hasSize(late ? 1 : 0);
        assertThat(PausesTest.problemOf(() -> trial.applyAll(crashLoop)).reason())
                .as("a rerun")
                .isEqualTo(problem.reason());
        assertThat(updatesOf(trial, "legacy")).hasSize(late ? 1 : 0);
    }

    @Test
    void damageToAWorkloadDeployedAfterPlanningIsForgivenNeitherByARerunNorByANewPlan() {
        Trial trial = withWorkloadDeployedAfterPlanning();
        assertThat(blocked(trial::applyAll).findings())
                .extracting(Finding::object)
                .containsExactly(LATE);

        assertThat(blocked(trial::applyAll).findings())
                .extracting(Finding::object)
                .containsExactly(LATE);

        trial.planAgain("1.34", Settings.DEFAULTS);
        RunOptions superseding = trial.options(RunOptions.Extent.ALL_STAGES).with(new RunOptions.Supersede(""));
        assertThat(blocked(() -> trial.apply(superseding)).findings())
                .extracting(Finding::object)
                .containsExactly(LATE);
        assertThat(blocked(trial::applyAll).findings())
                .extracting(Finding::object)
                .containsExactly(LATE);
        assertThat(updatesOf(trial, "legacy")).isEmpty();
    }

    @Test
    void oldRestartsDoNotTakeAWorkloadsProtectionAway() {
        Sandbox sandbox = Sandbox.of(twoGroups());
        sandbox.fleet().setCrashing(API, true);
        sandbox.sleep(Duration.ofMinutes(10));
        sandbox.fleet().setCrashing(API, false);
        Trial trial = new Trial(sandbox, List.of(), ports -> Trial.plan(ports, "1.34", Settings.DEFAULTS), folder);
        assertThat(trial.saved().plan().baseline().restarting()).contains(API);

        blocked(() -> trial.applyAll(
                after("updateClusterVersion", () -> sandbox.fleet().setCrashing(API, true))));

        trial.planAgain("1.34", Settings.DEFAULTS);
        blocked(() -> trial.apply(trial.options(RunOptions.Extent.ALL_STAGES).with(new RunOptions.Supersede(""))));
        assertThat(updatesOf(trial, "general")).isEmpty();
    }

    @Test
    void aHookThatFailsBetweenStagesKeepsTheRollbackWindowOpen() {
        Hook smoke = new Hook("smoke", Hook.Moment.VERIFY, List.of("true"), Duration.ofMinutes(5));
        Trial trial = Trial.of(twoGroups(), "1.35", settings(List.of(), List.of(smoke)), folder);
        assertThat(trial.apply(trial.options(RunOptions.Extent.ONE_STAGE)).kind())
                .isEqualTo(Outcome.Kind.STAGE_DONE);
        List<String> changes = List.copyOf(trial.monitor.changesMade());
        trial.probes.failing.add("smoke");

        assertThat(blocked(trial::applyAll).findings())
                .extracting(Finding::rule)
                .containsExactly(RuleId.VERIFY_HOOK);

        assertThat(trial.monitor.changesMade()).containsExactlyInAnyOrderElementsOf(changes);
    }

    @Test
    void aUrlThatAnswers500AfterTheControlPlaneUpgradeKeepsEveryNode() {
        Trial trial = upgrading(WITH_URL);

        Problem problem =
                blocked(() -> trial.applyAll(after("updateClusterVersion", () -> trial.probes.failing.add(HOST))));

        assertThat(problem.findings())
                .singleElement()
                .extracting(Finding::summary)
                .asString()
                .contains("answered 500");
        assertThat(trial.world.controlPlane()).isEqualTo(NEW);
        assertThat(trial.world.kubelets().values()).containsOnly(OLD);
        assertThat(trial.events)
                .filteredOn(event -> String.valueOf(event.step()).endsWith("/control-plane"))
                .extracting(RunEvent::type)
                .containsSubsequence(RunEvent.Type.UNHEALTHY, RunEvent.Type.STEP_DONE);
    }

    @ParameterizedTest(name = "the check is only unknown: {0}")
    @ValueSource(booleans = {false, true})
    void aDrainStopsAtTheNextNode(boolean unknown) {
        Sandbox sandbox = RetireTest.crowdedOntoOld(
                RetireTest.shop().with(BudgetSpec.named("shop", "lone").maxUnavailable("1")), 2);
        Trial trial = new Trial(
                sandbox,
                List.of(),
                ports -> Trial.planning(ports, WITH_URL).retire("old", null).plan(),
                folder);
        Interceptor breaking =
                after("relabel", () -> (unknown ? trial.probes.unreachable : trial.probes.failing).add(HOST));

        if (unknown) {
            Outcome paused = trial.applyAll(breaking);
            assertThat(paused.exitCode().number()).isEqualTo(5);
            assertThat(paused.message()).contains("still unknown after 10m", "did not answer");
        } else {
            assertThat(blocked(() -> trial.applyAll(breaking)).findings())
                    .extracting(Finding::rule)
                    .containsExactly(RuleId.HEALTH_URL);
        }

        assertThat(sandbox.fleet().nodes())
                .filteredOn(node -> node.label(Node.DRAIN_MARK).isPresent())
                .hasSize(1);
        trial.probes.failing.clear();
        trial.probes.unreachable.clear();
        assertThat(trial.applyAll().kind()).isEqualTo(Outcome.Kind.FINISHED);
    }

    @Test
    void aDrainStopsAtTheNextNodeWhenAWorkloadCrashes() {
        Sandbox sandbox = RetireTest.crowdedOntoOld(
                ClusterSpec.cluster("shop", "1.34").with(WorkloadSpec.deployment("shop", "api")), 2);
        Trial trial = new Trial(
                sandbox,
                List.of(),
                ports -> Trial.planning(ports, Settings.DEFAULTS)
                        .retire("old", null)
                        .plan(),
                folder);

        Problem problem = blocked(() ->
                trial.applyAll(after("relabel", () -> sandbox.fleet().setCrashing(API, true))));

        assertThat(problem.findings()).extracting(Finding::object).containsExactly(API);
        assertThat(sandbox.fleet().nodes())
                .filteredOn(node -> node.label(Node.DRAIN_MARK).isPresent())
                .hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"missing", "denied", "{not json", "{}", "null"})
    void withoutTheBaselineSecretARerunWarnsAndStillProtectsWhatThePlanKnows(String state) {
        Trial trial = upgrading(Settings.DEFAULTS);
        crashOnNewNodes(trial.sandbox, API);
        blocked(trial::applyAll);
        String secret = trial.note().baseline().orElseThrow().secret();
        Interceptor spoiled = call -> {
            if (!call.isTo(BackupPort.class) || !call.arguments().contains(secret)) {
                return call.proceed();
            }
            if (state.equals("denied")) {
                throw PortException.denied("get secrets", "Forbidden.", null);
            }
            return Optional.of(state).filter(text -> !text.equals("missing"));
        };

        assertThat(blocked(() -> trial.applyAll(spoiled)).findings())
                .extracting(Finding::object)
                .containsExactly(API);

        assertThat(baselineWarnings(trial)).singleElement().asString().contains(secret, "missing or cannot be read");
    }

    @Test
    void aBaselineThatCannotBeStoredStillProtectsThisRun() {
        Trial trial = withWorkloadDeployedAfterPlanning();
        Interceptor denying = call -> {
            if (isToBaseline(call)) {
                throw PortException.denied("create secrets", "Forbidden.", null);
            }
            return call.proceed();
        };

        assertThat(blocked(() -> trial.applyAll(denying)).findings())
                .extracting(Finding::object)
                .containsExactly(LATE);

        assertThat(baselineWarnings(trial)).singleElement().asString().contains("could not be written");
    }

    @Test
    void aDamagedSecretOfTheSameNameIsNotTakenForTheBaseline() {
        Trial trial = withWorkloadDeployedAfterPlanning();
        AtomicBoolean isFirst = new AtomicBoolean(true);
        blocked(() -> trial.applyAll(call -> {
            if (isToBaseline(call) && isFirst.getAndSet(false)) {
                trial.sandbox.ports().backups().create(call.argument(0, String.class), "{damaged");
            }
            return call.proceed();
        }));

        assertThat(blocked(trial::applyAll).findings())
                .extracting(Finding::object)
                .containsExactly(LATE);

        assertThat(baselineWarnings(trial)).isEmpty();
    }

    private static boolean isToBaseline(Interceptor.Call call) {
        return call.isTo(BackupPort.class) && call.arguments().toString().startsWith("[upshift-health-");
    }

    private static List<String> baselineWarnings(Trial trial) {
        return trial.events.stream()
                .flatMap(event -> event.findings().stream())
                .filter(finding -> finding.rule().equals(RuleId.HEALTH_BASELINE))
                .map(Finding::summary)
                .toList();
    }
}
