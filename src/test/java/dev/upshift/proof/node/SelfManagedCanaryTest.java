package dev.upshift.proof.node;

import static dev.upshift.proof.PausesTest.problemOf;
import static dev.upshift.proof.canary.UndoScene.HOST;
import static dev.upshift.proof.canary.UndoScene.NEW;
import static dev.upshift.proof.canary.UndoScene.OLD;
import static dev.upshift.proof.canary.UndoScene.WEB;
import static dev.upshift.proof.canary.UndoScene.applyUntil;
import static dev.upshift.proof.canary.UndoScene.crashOnNewNodes;
import static dev.upshift.proof.canary.UndoScene.during;
import static dev.upshift.proof.canary.UndoScene.requireNothingLeft;
import static dev.upshift.proof.canary.UndoScene.settings;
import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.ExitCode;
import dev.upshift.model.Finding;
import dev.upshift.model.RuleId;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.Node;
import dev.upshift.model.settings.Settings;
import dev.upshift.plan.Action;
import dev.upshift.plan.Plan;
import dev.upshift.port.Ports;
import dev.upshift.proof.canary.UndoScene;
import dev.upshift.proof.fixture.Kills;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.proof.migration.ReplaceTest;
import dev.upshift.proof.monitor.Interceptor;
import dev.upshift.run.Outcome;
import dev.upshift.run.RunOptions;
import dev.upshift.run.journal.RunEvent;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.spec.BudgetSpec;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.Quirks;
import dev.upshift.sandbox.spec.Timings;
import dev.upshift.sandbox.spec.WorkloadSpec;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A self-managed node group replaces a few instances, and the rest only after a soak. */
class SelfManagedCanaryTest {
    private static final int NODES = 4;

    @TempDir
    private Path folder;

    private Trial trial(String size) {
        return UndoScene.trial(
                Sandbox.of(shop()),
                size,
                settings(folder, "scalingGroups: {own: {launchTemplateVersions: {\"" + NEW + "\": 2}}}"),
                folder);
    }

    private static long oldNodes(Trial trial) {
        return trial.sandbox.fleet().nodes().stream()
                .filter(node ->
                        node.compute() == Compute.SELF_MANAGED && node.kubelet().equals(OLD))
                .count();
    }

    @ParameterizedTest
    @CsvSource({"1, 1", "50%, 2", "100%, 4"})
    void exactlyThatManyNodesAreReplacedBeforeTheSoakEnds(String size, int replaced) {
        Trial trial = trial(size);
        applyUntil(trial, "own/canary/soak");
        assertThat(oldNodes(trial)).isEqualTo(NODES - replaced);
        assertThat(trial.messages(RunEvent.Type.WARNING)).noneMatch(message -> message.contains("says nothing"));
        UndoScene.requireUpgraded(trial);
        assertThat(trial.saved().plan().findings())
                .extracting(Finding::rule)
                .contains(RuleId.NOT_UNDONE)
                .doesNotContain(RuleId.NO_CANARY);
    }

    @Test
    void theSoakTakesFifteenMinutesByDefault() {
        Plan plan = Trial.planWithCanary(
                Sandbox.of(shop()).ports(), NEW.toString(), "1", ReplaceTest.naming("own", Map.of(NEW, 2L)));
        assertThat(plan.actions(Action.Soak.class).map(Action.Soak::duration))
                .isNotEmpty()
                .containsOnly(Duration.ofMinutes(15));
    }

    @Test
    void crashingPodsStopTheRunAtTheCanaryUntilTheyAreFixed() {
        Trial trial = trial("1");
        crashOnNewNodes(trial, WEB);
        AtomicInteger fewest = UndoScene.fewestReady(trial, WEB);
        for (int run = 0; run < 2; run++) {
            assertThat(problemOf(trial::applyAll).reason().exitCode()).isEqualTo(ExitCode.BLOCKED);
            trial.sandbox.sleep(Duration.ofHours(1));
            assertThat(oldNodes(trial)).isGreaterThanOrEqualTo(NODES - 1);
        }
        assertThat(fewest).hasValue(NODES - 1);
        trial.sandbox.fleet().setWorkingNodes(WEB, null);
        UndoScene.requireUpgraded(trial);
    }

    @Test
    void aHealthCheckThatFailsInTheSoakKeepsTheOtherNodes() {
        Trial trial = trial("1");
        assertThat(problemOf(() ->
                                trial.applyAll(during(trial, "own/canary/soak", () -> trial.probes.failing.add(HOST))))
                        .reason()
                        .exitCode())
                .isEqualTo(ExitCode.BLOCKED);
        trial.sandbox.sleep(Duration.ofHours(1));
        assertThat(oldNodes(trial)).isEqualTo(NODES - 1);
        trial.probes.failing.clear();
        UndoScene.requireUpgraded(trial);
    }

    @Test
    void abandoningInTheMiddleOfTheDrainLeavesNothingBehind() {
        Trial trial = trial("2");
        trial.apply(
                trial.options(RunOptions.Extent.ALL_STAGES),
                Interceptor.Call::proceed,
                () -> trial.messages(RunEvent.Type.CHANGE).stream()
                        .anyMatch(message -> message.startsWith("Evicting shop")));
        assertThat(trial.sandbox.fleet().nodes())
                .filteredOn(node -> node.label(Node.CANARY_MARK).isPresent())
                .hasSize(2);
        trial.monitor.startOver();
        assertThat(trial.apply(trial.options(RunOptions.Extent.ABANDON)).kind()).isEqualTo(Outcome.Kind.ABANDONED);
        requireNothingLeft(trial);
    }

    @Tag("slow")
    @Test
    void aRunThatIsKilledAnywhereReplacesNoMoreThanTheCanary() {
        Plan plan = trial("2").saved().plan();
        Set<String> killedAt = Kills.atEveryChange(
                () -> new Trial(shop(), List.of(), ports -> plan, folder),
                trial -> Kills.hasStarted(trial, "own/canary/drain") && !Kills.hasStarted(trial, "own/canary/soak"),
                trial -> {
                    applyUntil(trial, "own/canary/soak");
                    assertThat(oldNodes(trial)).isEqualTo(NODES - 2);
                    UndoScene.requireUpgraded(trial);
                });
        assertThat(killedAt).contains("setCanaryMark", "evict", "terminate");
    }

    @Test
    void thePlanNamesEveryKindOfNodeThatHasNoCanary() {
        Ports ports = Sandbox.of(shop().hybridNodes(1, OLD.toString())
                        .autoModeNodes(1)
                        .fargateProfile("jobs", "jobs")
                        .with(WorkloadSpec.deployment("jobs", "one"))
                        .with(WorkloadSpec.deployment("jobs", "two")))
                .ports();
        assertThat(Trial.planWithCanary(ports, NEW.toString(), "1", Settings.DEFAULTS)
                        .findings())
                .filteredOn(finding -> finding.rule().equals(RuleId.NO_CANARY))
                .map(finding -> finding.summary().replaceAll(" have no canary and cannot be undone.*", ""))
                .containsExactlyInAnyOrder(
                        "The self-managed nodes", "The hybrid nodes", "The Auto Mode nodes", "Fargate pods");
        assertThat(Trial.planWithCanary(ports, NEW.toString(), "0", Settings.DEFAULTS)
                        .findings())
                .extracting(Finding::rule)
                .doesNotContain(RuleId.NO_CANARY);
    }

    private static ClusterSpec shop() {
        return UndoScene.emptyCluster()
                .zones(1)
                .timings(Timings.BRISK)
                .quirks(Quirks.NONE)
                .scalingGroup("own", NODES)
                .with(WorkloadSpec.deployment("shop", "web").replicas(NODES))
                .with(BudgetSpec.named("shop", "web"));
    }
}
