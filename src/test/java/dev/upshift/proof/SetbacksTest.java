package dev.upshift.proof;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Names;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Problem;
import dev.upshift.model.Reason;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.kube.DisruptionBudget;
import dev.upshift.model.settings.HealthUrl;
import dev.upshift.model.settings.Hook;
import dev.upshift.model.settings.Ignore;
import dev.upshift.model.settings.RunSettings;
import dev.upshift.model.settings.Settings;
import dev.upshift.plan.Action;
import dev.upshift.plan.Consent;
import dev.upshift.plan.Plan;
import dev.upshift.port.EksPort;
import dev.upshift.port.PortException;
import dev.upshift.port.RequestToken;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.run.Outcome;
import dev.upshift.run.RunOptions;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.fleet.Contents;
import dev.upshift.sandbox.fleet.Extras;
import dev.upshift.sandbox.spec.BudgetSpec;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.Quirk;
import dev.upshift.sandbox.spec.Quirks;
import dev.upshift.sandbox.spec.WorkloadSpec;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Gates that stop a run, steps that fail, and clusters that have moved on since planning. */
class SetbacksTest {
    private static final ObjectRef WEB = ObjectRef.of("Deployment", "shop", "web");

    private final ClusterSpec spec = ClusterSpec.cluster("shop", "1.32")
            .with(GroupSpec.named("general").nodes(3))
            .with(WorkloadSpec.deployment("shop", "web").replicas(3))
            .with(BudgetSpec.named("shop", "web"));

    @TempDir
    private Path folder;

    @Test
    void aBudgetTightenedAfterPlanningStopsTheRollAtItsGate() {
        Trial trial = trial(spec);
        setBudget(trial, "0");

        Problem problem = PausesTest.problemOf(trial::applyAll);

        assertThat(problem.reason()).isEqualTo(Reason.BLOCKED);
        assertThat(problem.findings()).extracting(each -> each.rule().text()).containsExactly("budget-never-allows");
        assertThat(trial.world.updates(UpdateSubject.nodegroup("general"))).isEmpty();
    }

    @ParameterizedTest(name = "the group then shows the new version: {0}")
    @ValueSource(booleans = {false, true})
    void aFailedRollIsReportedWithItsCodeAndRetriedByTheNextApply(boolean showsNewVersion) {
        Trial trial = trial(showsNewVersion ? spec.with(Quirk.FAILED_ROLL_SHOWS_NEW_VERSION) : spec);

        Problem problem = PausesTest.problemOf(() -> trial.applyAll(call -> {
            if (call.name().equals("updateNodegroupVersion")) {
                setBudget(trial, "0");
            }
            return call.proceed();
        }));

        assertThat(problem.reason()).isEqualTo(Reason.STEP_FAILED);
        assertThat(problem.message())
                .contains("PodEvictionFailure", "PodDisruptionBudget shop/web", ".compute.internal");
        assertThat(problem.fix()).contains("apply the plan again");

        setBudget(trial, "1");
        assertThat(trial.applyAll().kind()).isEqualTo(Outcome.Kind.FINISHED);
        assertThat(trial.world.group("general").scaling()).isEqualTo(new Nodegroup.Scaling(1, 6, 3));
        assertThat(trial.monitor.breachesAtRest()).isEmpty();
    }

    @Test
    void forceGetsPastABudgetOnlyWhereItWasAskedForByName() {
        ClusterSpec tight = spec.with(BudgetSpec.named("shop", "web").maxUnavailable("0"));
        assertThat(PausesTest.problemOf(() -> trial(tight)).findings())
                .extracting(each -> each.rule().text())
                .containsExactly("budget-never-allows");

        Trial trial = Trial.of(
                tight, "1.33", Settings.DEFAULTS, folder, new Consent(Consent.Kind.FORCE_NODEGROUP, "general"));

        assertThat(trial.applyAll().kind()).isEqualTo(Outcome.Kind.FINISHED);
    }

    @Test
    void anAddonThatDoesNotComeUpFailsItsStepAndIsRetried() {
        Trial trial = trial(spec);

        Problem problem = PausesTest.problemOf(() -> trial.applyAll(call -> {
            if (call.name().equals("updateAddon")
                    && call.argument(0, EksPort.AddonRequest.class).addon().equals("coredns")) {
                trial.sandbox.fleet().setCrashing(DefaultAddon.COREDNS.workload(), true);
            }
            return call.proceed();
        }));

        assertThat(problem.message()).contains("InsufficientNumberOfReplicas");
        trial.sandbox.fleet().setCrashing(DefaultAddon.COREDNS.workload(), false);
        assertThat(trial.applyAll().kind()).isEqualTo(Outcome.Kind.FINISHED);
        assertThat(trial.monitor.breachesAtRest()).isEmpty();
    }

    @Test
    void verificationFailsOnWhatWasHealthyBeforeButNotOnWhatWasNot() {
        ClusterSpec withReports = spec.with(WorkloadSpec.deployment("shop", "reports"))
                .with(WorkloadSpec.deployment("shop", "huge").requests(90_000, 1));
        Trial trial = trial(withReports);
        ObjectRef reports = ObjectRef.of("Deployment", "shop", "reports");

        Problem problem = PausesTest.problemOf(() -> trial.applyAll(call -> {
            if (call.name().equals("sleep")
                    && trial.events.stream().anyMatch(event -> event.action() instanceof Action.Verify)) {
                trial.sandbox.fleet().setCrashing(reports, true);
            }
            return call.proceed();
        }));

        assertThat(problem.message()).contains("failed its verification");
        assertThat(problem.findings()).extracting(Finding::object).containsExactly(reports);
    }

    @Test
    void aBudgetWithNoRoomJustNowIsWaitedFor() {
        Ignore crashes = new Ignore("workload-unhealthy", null, "Only the PDB is to hold the run.", Trial.TODAY);
        RunSettings run = new RunSettings(Map.of(), Map.of(), List.of(), List.of(), List.of(crashes));
        Trial trial =
                Trial.of(spec, "1.33", new Settings(Settings.DEFAULTS.addons(), Map.of(), List.of(), run), folder);
        AtomicBoolean struck = new AtomicBoolean();

        Outcome outcome = trial.applyAll(call -> {
            if (call.name().equals("updateAddon") && struck.compareAndSet(false, true)) {
                trial.sandbox.fleet().setCrashing(WEB, true);
            } else if (call.name().equals("sleep")
                    && trial.events.stream().anyMatch(event -> !event.findings().isEmpty())) {
                trial.sandbox.fleet().setCrashing(WEB, false);
            }
            return call.proceed();
        });

        assertThat(outcome.kind()).isEqualTo(Outcome.Kind.FINISHED);
        assertThat(trial.events.stream().flatMap(event -> event.findings().stream()))
                .extracting(each -> each.rule().text())
                .contains("budget-no-room");
    }

    @Test
    void aHopMadeByHandIsOnThePlansPathButARollbackVoidsIt() {
        Trial trial = Trial.of(spec, "1.34", Settings.DEFAULTS, folder);
        hopByHand(trial, "1.33");
        assertThat(trial.apply(trial.options(RunOptions.Extent.ONE_STAGE)).kind())
                .isEqualTo(Outcome.Kind.STAGE_DONE);
        assertThat(trial.world.updates(UpdateSubject.CLUSTER)).hasSize(1);

        hopByHand(trial, "1.32");

        Problem problem = PausesTest.problemOf(trial::applyAll);
        assertThat(problem.reason()).isEqualTo(Reason.STALE_PLAN);
        assertThat(problem.message()).contains("rolled back");
    }

    @Test
    void aPlanForOtherGroupsOrSizesSaysWhatChanged() {
        Plan plan = Trial.plan(Sandbox.of(spec).ports(), "1.33", Settings.DEFAULTS);
        ClusterSpec changed = ClusterSpec.cluster("shop", "1.32")
                .with(GroupSpec.named("general").sizes(2, 6, 3))
                .with(GroupSpec.named("new"));
        Trial trial = new Trial(changed, List.of(), ports -> plan, folder);

        assertThat(PausesTest.problemOf(trial::applyAll).message())
                .contains(
                        "Node group new was added", "minimum size 2 and maximum size 6, but the plan expects 1 and 6");
        assertThat(trial.monitor.changesMade()).isEmpty();
    }

    @Test
    void aDesiredSizeIsNoPartOfWhatAPlanIsBoundTo() {
        Plan plan = Trial.plan(Sandbox.of(spec).ports(), "1.33", Settings.DEFAULTS);
        ClusterSpec scaled = ClusterSpec.cluster("shop", "1.32")
                .with(GroupSpec.named("general").sizes(1, 6, 5))
                .with(WorkloadSpec.deployment("shop", "web"));

        assertThat(new Trial(scaled, List.of(), ports -> plan, folder)
                        .applyAll()
                        .kind())
                .isEqualTo(Outcome.Kind.FINISHED);
    }

    @Test
    void podsThatCannotBeReadStopAGate() {
        Trial trial = trial(spec);

        Problem problem = PausesTest.problemOf(() -> trial.applyAll(call -> {
            if (call.name().equals("pods")) {
                throw PortException.denied("list pods", "Forbidden.", null);
            }
            return call.proceed();
        }));

        assertThat(problem.reason()).isEqualTo(Reason.UNREAD);
        assertThat(problem.fix()).contains("list pods");
        assertThat(trial.monitor.changesMade()).isEmpty();
    }

    @Test
    void hooksRunAroundAStageAndAFailingOneOrUrlHoldsIt() {
        List<Hook> hooks = Stream.of(Hook.Moment.values())
                .map(moment -> new Hook(Names.of(moment), moment, List.of("true"), Duration.ofMinutes(5)))
                .toList();
        RunSettings run = new RunSettings(
                Map.of(),
                Map.of(),
                List.of(new HealthUrl(URI.create("https://shop.example/?key=secret"), null)),
                hooks,
                List.of());
        Trial trial =
                Trial.of(spec, "1.33", new Settings(Settings.DEFAULTS.addons(), Map.of(), List.of(), run), folder);

        trial.probes.failing.addAll(List.of("before-stage", "shop.example"));
        assertThat(PausesTest.problemOf(trial::applyAll).findings())
                .singleElement()
                .asString()
                .contains("answered 500")
                .doesNotContain("secret");

        trial.probes.failing.remove("shop.example");
        assertThat(PausesTest.problemOf(trial::applyAll).message()).contains("Hook before-stage exited with 1");
        assertThat(trial.monitor.changesMade()).isEmpty();

        trial.probes.failing.clear();
        assertThat(trial.applyAll().kind()).isEqualTo(Outcome.Kind.FINISHED);
        assertThat(trial.probes.hooksRun)
                .startsWith("verify 1.33")
                .endsWith("verify 1.33", "after-stage 1.33")
                .filteredOn(hook -> !hook.startsWith("verify"))
                .containsExactly("before-stage 1.33", "before-stage 1.33", "after-stage 1.33");
    }

    private Trial trial(ClusterSpec cluster) {
        return Trial.of(cluster, "1.33", Settings.DEFAULTS, folder);
    }

    private static void hopByHand(Trial trial, String to) {
        trial.sandbox.ports().eks().updateClusterVersion(KubeVersion.parse(to), true, new RequestToken(to));
        trial.sandbox.sleep(Duration.ofHours(1));
    }

    private static void setBudget(Trial trial, String maxUnavailable) {
        DisruptionBudget budget =
                BudgetSpec.named("shop", "web").maxUnavailable(maxUnavailable).toBudget();
        trial.sandbox
                .fleet()
                .deploy(new Contents(List.of(), List.of(), List.of(budget), List.of(), List.of(), Extras.NONE));
    }

    @Test
    void nodesAreNotReplacedUnderAControlPlaneThatWentAheadOfItsAddons() {
        Trial trial = Trial.of(
                ClusterSpec.cluster("shop", "1.34")
                        .with(GroupSpec.named("general").version("1.33"))
                        .quirks(Quirks.NONE),
                "1.35",
                Settings.DEFAULTS,
                folder);
        trial.world
                .ports()
                .eks()
                .updateClusterVersion(KubeVersion.parse("1.35"), true, new RequestToken("a colleague"));
        trial.sandbox.sleep(Duration.ofMinutes(30));

        assertThatThrownBy(trial::applyAll).hasMessageContaining("earlier than planned, and add-on coredns");
        assertThat(trial.world.group("general").version()).hasToString("1.33");
    }
}
