package dev.upshift.proof;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.Problem;
import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.aws.CapacityType;
import dev.upshift.model.aws.UpdateConfig;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.aws.ec2.QuotaClass;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.settings.Limit;
import dev.upshift.model.settings.RunSettings;
import dev.upshift.model.settings.Settings;
import dev.upshift.plan.Action;
import dev.upshift.plan.Step;
import dev.upshift.port.LeasePort;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.proof.monitor.Interceptor;
import dev.upshift.run.Outcome;
import dev.upshift.run.RunOptions;
import dev.upshift.run.lock.LeaseNote;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Where a run stops of its own accord, and how the lock and the unfinished plan keep runs apart. */
public class PausesTest {
    private static final Settings WIDE = new Settings(
            Settings.DEFAULTS.addons(),
            Map.of("general", new Settings.Group(3, Map.of())),
            List.of(),
            RunSettings.DEFAULTS);

    private final ClusterSpec spec =
            ClusterSpec.cluster("shop", "1.32").with(GroupSpec.named("general").nodes(3));

    @TempDir
    private Path folder;

    @Test
    void oneApplyDoesOneStageAndAFinishedPlanDoesNothing() {
        Trial trial = Trial.of(spec, "1.34", Settings.DEFAULTS, folder);

        assertThat(trial.apply(trial.options(RunOptions.Extent.ONE_STAGE)).kind())
                .isEqualTo(Outcome.Kind.STAGE_DONE);
        assertThat(trial.world.kubelets().values()).containsOnly(KubeVersion.parse("1.33"));
        assertThat(trial.apply(trial.options(RunOptions.Extent.ONE_STAGE)).kind())
                .isEqualTo(Outcome.Kind.FINISHED);

        List<String> changes = trial.monitor.changesMade();
        assertThat(trial.applyAll().message()).contains("already");
        assertThat(trial.monitor.changesMade()).isEqualTo(changes);
    }

    @Test
    void untilRunsAStepAndWhatItNeedsAndNoMore() {
        Trial trial = Trial.of(spec, "1.34", Settings.DEFAULTS, folder);

        assertThat(trial.apply(until(trial, Action.UpgradeControlPlane.class)).kind())
                .isEqualTo(Outcome.Kind.STOPPED);

        assertThat(trial.monitor.changesMade()).containsExactly("back up upshift-before-1.33-1", "hop to 1.33");
    }

    @Test
    void aDeadlineStartsNothingThatWouldEndAfterIt() {
        Trial trial = Trial.of(spec, "1.33", Settings.DEFAULTS, folder);
        RunOptions soon = new RunOptions(
                RunOptions.Extent.ALL_STAGES,
                null,
                trial.sandbox.now().plus(Duration.ofMinutes(5)),
                null,
                Duration.ofSeconds(10),
                Duration.ofMinutes(1),
                "late",
                /* ignoresWindows= */ false);

        assertThat(trial.apply(soon).message()).contains("would not finish before the deadline", "control-plane");
        assertThat(trial.monitor.changesMade()).isEmpty();
    }

    @Test
    void aSignalStartsNothingNewSaysWhatRunsAndFreesTheLock() {
        Trial trial = Trial.of(spec, "1.33", Settings.DEFAULTS, folder);

        Outcome outcome = trial.apply(
                trial.options(RunOptions.Extent.ALL_STAGES),
                Interceptor.Call::proceed,
                () -> trial.world.isUpdating(UpdateSubject.CLUSTER));

        assertThat(outcome.message()).contains("Stopped on request", "Still running", "control-plane");
        assertThat(trial.monitor.changesMade()).containsExactly("back up upshift-before-1.33-1", "hop to 1.33");
        assertThat(trial.sandbox.ports().lease().read().orElseThrow().content().holder())
                .isNull();
    }

    @Test
    void abandoningClosesTheOpenBracket() {
        Trial trial = Trial.of(spec, "1.33", WIDE, folder);
        assertThat(trial.apply(until(trial, Action.SetUpdateConfig.class)).leftBehind())
                .isNotNull();
        assertThat(trial.world.group("general").updateConfig().maxUnavailable()).isEqualTo(3);

        assertThat(trial.apply(trial.options(RunOptions.Extent.ABANDON)).kind()).isEqualTo(Outcome.Kind.ABANDONED);

        assertThat(trial.world.group("general").updateConfig()).isEqualTo(UpdateConfig.EKS_DEFAULT);
        assertThat(trial.note()).isEqualTo(LeaseNote.EMPTY);
    }

    @Test
    void anotherPlanMustSupersedeTheUnfinishedOneAndClosesItsBracket() {
        Trial trial = Trial.of(spec, "1.33", WIDE, folder);
        trial.apply(until(trial, Action.SetUpdateConfig.class));
        String first = trial.saved().id();
        trial.planAgain("1.34", Settings.DEFAULTS);

        assertThat(problemOf(trial::applyAll).fix()).contains("--supersede " + first);
        assertThat(problemOf(() -> trial.apply(superseding("000000"))).reason()).isEqualTo(Reason.UNFINISHED_PLAN);
        assertThat(trial.apply(superseding(first)).kind()).isEqualTo(Outcome.Kind.FINISHED);
        assertThat(trial.monitor.breachesAtRest()).isEmpty();
    }

    @Test
    void aHandoffPausesUntilTheWorldShowsIt() {
        Trial trial = Trial.of(spec.selfManagedNodes(1, "1.32"), "1.33", Settings.DEFAULTS, folder);

        assertThat(trial.applyAll().kind()).isEqualTo(Outcome.Kind.HANDOFF);
        assertThat(trial.applyAll().kind()).isEqualTo(Outcome.Kind.HANDOFF);

        trial.sandbox.model().replaceNodes(NodeSet.all(Compute.SELF_MANAGED), KubeVersion.parse("1.33"));
        trial.sandbox.sleep(Duration.ofMinutes(5));
        assertThat(trial.applyAll().kind()).isEqualTo(Outcome.Kind.FINISHED);
    }

    @Test
    void aRunThatFindsTheLockBeingRenewedChangesNothing() {
        Trial trial = Trial.of(spec, "1.33", Settings.DEFAULTS, folder);
        LeasePort.Writer leases = trial.sandbox.ports().lease();
        leases.create(rival(trial));

        Problem problem = problemOf(() -> trial.applyAll(call -> {
            if (call.name().equals("sleep")) {
                trial.sandbox.sleep(Duration.ofSeconds(1));
                leases.replace(leases.read().orElseThrow().revision(), rival(trial));
            }
            return call.proceed();
        }));

        assertThat(problem.reason()).isEqualTo(Reason.LOCK_HELD);
        assertThat(problem.message()).contains("rival");
        assertThat(trial.monitor.changesMade()).isEmpty();
    }

    @Test
    void aRunThatLosesTheLockStartsNothingMoreAndLeavesItToTheNewHolder() {
        Trial trial = Trial.of(spec, "1.33", Settings.DEFAULTS, folder);
        LeasePort.Writer leases = trial.sandbox.ports().lease();

        Problem problem = problemOf(() -> trial.applyAll(call -> {
            Object answer = call.proceed();
            if (call.name().equals("updateClusterVersion")) {
                leases.replace(leases.read().orElseThrow().revision(), rival(trial));
            }
            return answer;
        }));

        assertThat(problem.message()).contains("lost the cluster's lock");
        assertThat(trial.monitor.changesMade()).containsExactly("back up upshift-before-1.33-1", "hop to 1.33");
        assertThat(leases.read().orElseThrow().content().holder()).isEqualTo("rival");
    }

    @Test
    void groupsRollOneAtATimeUnlessTheSettingsSayMore() {
        ClusterSpec two = spec.with(GroupSpec.named("other"));
        RunSettings both = new RunSettings(Map.of(Limit.NODEGROUPS, 2), Map.of(), List.of(), List.of(), List.of());

        assertThat(gapBetweenRolls(two, RunSettings.DEFAULTS)).isGreaterThan(Duration.ofMinutes(3));
        assertThat(gapBetweenRolls(two, both)).isLessThan(Duration.ofMinutes(1));
        assertThat(gapBetweenRolls(two.quota(QuotaClass.STANDARD, CapacityType.ON_DEMAND, 20 + 24), both))
                .as("with quota for one surge alone")
                .isGreaterThan(Duration.ofMinutes(3));
    }

    private Duration gapBetweenRolls(ClusterSpec cluster, RunSettings run) {
        Trial trial =
                Trial.of(cluster, "1.33", new Settings(Settings.DEFAULTS.addons(), Map.of(), List.of(), run), folder);
        trial.finish();
        return Duration.between(
                        trial.world
                                .updates(UpdateSubject.nodegroup("general"))
                                .get(0)
                                .createdAt(),
                        trial.world
                                .updates(UpdateSubject.nodegroup("other"))
                                .get(0)
                                .createdAt())
                .abs();
    }

    private static LeasePort.Content rival(Trial trial) {
        return new LeasePort.Content("rival", Duration.ofMinutes(1), trial.sandbox.now(), "");
    }

    private static RunOptions until(Trial trial, Class<? extends Action> kind) {
        Step step = trial.saved().plan().steps().stream()
                .filter(each -> kind.isInstance(each.action()))
                .findFirst()
                .orElseThrow();
        return new RunOptions(
                RunOptions.Extent.ALL_STAGES,
                step.id(),
                null,
                null,
                Duration.ofSeconds(10),
                Duration.ofMinutes(1),
                "until",
                /* ignoresWindows= */ false);
    }

    private static RunOptions superseding(String id) {
        return new RunOptions(
                RunOptions.Extent.ALL_STAGES,
                null,
                null,
                new RunOptions.Supersede(id),
                Duration.ofSeconds(10),
                Duration.ofMinutes(1),
                "next",
                /* ignoresWindows= */ false);
    }

    public static Problem problemOf(Runnable run) {
        return catchThrowableOfType(UpshiftException.class, run::run).problem();
    }
}
