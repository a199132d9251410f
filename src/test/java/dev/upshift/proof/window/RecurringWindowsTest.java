package dev.upshift.proof.window;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.cli.Shell;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.RuleId;
import dev.upshift.model.kube.Node;
import dev.upshift.plan.Plan;
import dev.upshift.plan.PlanFile;
import dev.upshift.plan.Step;
import dev.upshift.plan.StepId;
import dev.upshift.port.Ports;
import dev.upshift.run.journal.RunEvent;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.SandboxDirectory;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import dev.upshift.store.Documents;
import dev.upshift.store.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

/** Whole command lines under maintenance windows and freezes. A sandbox starts on Tuesday 1 December 2026 at 09:05 UTC. */
@Tag("slow")
class RecurringWindowsTest {
    private static final int PAUSED = 5;
    private static final int BLOCKED = 3;
    private static final String FROZEN =
            "maintenance: {freezes: [{from: 2026-12-01, to: 2026-12-03, reason: Year-end sale}]}\n";

    @TempDir
    private Path folder;

    private static String nightly(String start, String end) {
        return "maintenance: {timeZone: UTC, windows: [{start: " + start + ", end: " + end + "}]}\n";
    }

    private Shift shift(WindowCluster shape, String settings) {
        Shift shift = new Shift(shape, folder);
        configure(settings);
        return shift;
    }

    private void configure(String settings) {
        new Shell(folder).write("upshift.yaml", WindowCluster.SETTINGS + settings);
    }

    private static void sleepUntil(Sandbox sandbox, String time) {
        sandbox.sleep(Duration.between(sandbox.now(), Instant.parse(time)));
    }

    private List<RunEvent> journal(String plan) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            Path file = files.filter(one -> one.getFileName().toString().matches(plan + ".*jsonl"))
                    .findFirst()
                    .orElseThrow();
            return Files.readAllLines(file).stream()
                    .map(line ->
                            ((ObjectNode) Json.MAPPER.readTree(line)).<ObjectNode>without(Documents.ENVELOPE_FIELDS))
                    .map(event -> Json.MAPPER.treeToValue(event, RunEvent.class))
                    .toList();
        }
    }

    @Test
    void anUpgradeTakesSeveralNightsAndLeavesOnlyTheHoldOnDriftInBetween() throws IOException {
        Shift shift = shift(Shift.WITH_KARPENTER, nightly("23:50", "0:04"));
        Path file = shift.plan("up", "--to 1.34");

        Ending ending = shift.apply(file.toString());
        assertThat(ending.words()).contains("No maintenance window is open.", "opens Tue 2026-12-01 23:50 (UTC)");
        assertThat(shift.cluster.monitor.changesMade()).isEmpty();
        int nights = 0;
        while (ending.exit() == PAUSED && nights++ < 8) {
            assertThat(ending.changes()).allMatch(change -> change.contains("stops drift"));
            ending = shift.apply(file.toString());
        }

        assertThat(ending.exit()).as(ending.output()).isZero();
        assertThat(nights).isGreaterThan(1);
        assertThat(shift.world.kubelets().values()).containsOnly(KubeVersion.parse("1.34"));
        Plan plan = PlanFile.read(file).plan();
        List<RunEvent> starts = journal("up").stream()
                .filter(event -> event.type() == RunEvent.Type.STEP_STARTED)
                .toList();
        assertThat(starts).extracting(RunEvent::step).doesNotHaveDuplicates();
        assertThat(starts)
                .filteredOn(
                        event -> plan.step(event.step()).orElseThrow().gate().exists())
                .hasSizeGreaterThan(4)
                .allSatisfy(event -> {
                    Instant opened = event.at()
                            .plusSeconds(600)
                            .truncatedTo(ChronoUnit.DAYS)
                            .minusSeconds(600);
                    assertThat(event.at().plus(event.estimate()))
                            .as("the end of " + event.step())
                            .isBefore(opened.plusSeconds(14 * 60 + 1));
                });
    }

    @Test
    void aStepIsJudgedAfterItsGateHasWaitedAndItsTemporaryChangeIsUndone() {
        Shift shift = shift(Shift.WITH_KARPENTER, nightly("22:00", "23:00"));
        Path plan = shift.plan("up", "--to 1.34");
        sleepUntil(shift.sandbox, "2026-12-01T22:47:49Z");

        Ending ending = shift.apply(plan.toString());

        assertThat(ending.words())
                .contains(
                        "Holding the drift", "EKS is refreshing its insights", "would not end by Tue 2026-12-01 23:00");
        assertThat(ending.changes()).isEmpty();
        assertThat(shift.world.controlPlane()).hasToString("1.33");
        shift.cluster.monitor.startOver();
        assertThat(shift.apply(plan.toString()).words()).contains("Holding the drift");
        assertThat(shift.world.controlPlane()).hasToString("1.34");
    }

    @Test
    void aTemporaryChangeIsNotMadeForANodeGroupThatHasToQueue() {
        Shell shell = new Shell(folder)
                .withSandbox(ClusterSpec.cluster("shop", "1.33")
                        .with(GroupSpec.named("a").nodes(2))
                        .with(GroupSpec.named("b").nodes(2)));
        String faster = "nodegroups: {a: {maxUnavailable: 2}, b: {maxUnavailable: 2}}\n";
        shell.write("upshift.yaml", faster + nightly("9:00", "9:29"));
        shell.run("plan upgrade --to 1.34 --sandbox box --save plan.json").expect(0);

        Shell.Ran first = shell.run("apply plan.json --yes").expect(PAUSED);

        assertThat(first.err()).contains("nodegroup/a/restore-pace").doesNotContain("nodegroup/b");
        assertThat(first.out()).contains("nodegroup/b/set-pace").doesNotContain("Still changed");
        shell.run("apply plan.json --yes").expect(0);
    }

    @Test
    void anEarlierRunsPreparationsAreUndoneUntilTheNextWindowAndThenMadeAgain() {
        Shift shift = new Shift(Shift.MANAGED, folder);
        Path plan = shift.plan("up", "--to 1.34 --reserve-surge general");
        Step update = PlanFile.read(plan)
                .plan()
                .step(new StepId("1.34/nodegroup/general"))
                .orElseThrow();
        assertThat(shift.apply(plan + " --until " + update.needs().get(0)).changes())
                .hasSize(2);
        configure(FROZEN);

        assertThat(shift.apply(plan.toString()).changes()).isEmpty();

        shift.cluster.monitor.startOver();
        assertThat(shift.apply(plan + " --until " + update.needs().get(0)).changes())
                .hasSize(2);
        assertThat(shift.world.group("general").updateConfig().maxUnavailable()).isEqualTo(2);
        assertThat(shift.apply(plan.toString()).exit()).isZero();
    }

    @Test
    void aFreezeThatIsAddedAfterPlanningHoldsBackEvenTheHookThatOpensTheStage() {
        Shift shift = shift(
                Shift.MANAGED,
                nightly("8:00", "12:00") + "hooks: [{name: warn, when: before-stage, command: [no-such-program]}]\n");
        Path plan = shift.plan("up", "--to 1.34");
        configure(FROZEN);

        Ending dryRun = shift.cluster.run("upshift apply " + plan + " --dry-run");
        Ending ending = shift.apply(plan.toString());

        String[] why = {"frozen from 2026-12-01 to 2026-12-03: Year-end sale.", "opens Fri 2026-12-04 08:00 (UTC)"};
        assertThat(dryRun.words())
                .contains("would pause before step 1.34/hook/warn")
                .contains(why);
        assertThat(ending.exit()).isEqualTo(PAUSED);
        assertThat(ending.words()).contains(why);
        assertThat(shift.cluster.monitor.changesMade()).isEmpty();
    }

    @Test
    void theFlagOverridesAFreezeOnRecordAndARollbackNeedsNoFlag() throws IOException {
        Shift shift = shift(Shift.MANAGED, FROZEN);
        Path plan = shift.plan("up", "--to 1.34");

        assertThat(shift.apply(plan + " --ignore-windows").exit()).isZero();
        assertThat(journal("up"))
                .flatExtracting(RunEvent::findings)
                .extracting(Finding::rule)
                .contains(RuleId.WINDOWS_IGNORED);

        assertThat(shift.cluster
                        .run("upshift plan rollback --save back.json --sandbox " + shift.box)
                        .exit())
                .isZero();
        Ending back = shift.cluster.run("upshift apply back.json --yes --poll-interval 1m");
        assertThat(back.exit()).as(back.output()).isZero();
        assertThat(shift.world.controlPlane()).hasToString("1.33");
    }

    @Test
    void aStepThatFitsNoWindowIsNamedAtPlanningAndFailsTheRunBeforeAnyChange() {
        Shift shift = shift(Shift.MANAGED, nightly("9:00", "9:20"));
        Path plan = shift.planOffline();

        Ending ending = shift.apply(plan.toString());

        assertThat(PlanFile.read(plan).plan().findings())
                .extracting(Finding::rule)
                .contains(RuleId.WINDOW_TOO_SHORT);
        assertThat(shift.cluster.run("upshift apply " + plan + " --dry-run").exit())
                .isEqualTo(BLOCKED);
        assertThat(ending.exit()).isEqualTo(BLOCKED);
        assertThat(ending.words()).contains("the longest maintenance window lasts 20m", "--ignore-windows");
        assertThat(shift.cluster.monitor.changesMade()).isEmpty();
        configure(nightly("9:00", "12:00"));
        assertThat(shift.apply(plan.toString()).exit()).isZero();
    }

    @Test
    void anOutageStartsOnlyIfAllOfItFits() {
        Shift shift = shift(Shift.WITH_KARPENTER, nightly("6:00", "9:30"));
        Path plan = shift.planOffline();

        assertThat(shift.apply(plan.toString()).exit()).isEqualTo(PAUSED);
        assertThat(shift.cluster.monitor.changesMade()).isEmpty();
        assertThat(shift.apply(plan.toString()).exit()).isZero();
    }

    @Test
    void aClusterThatIsDownOutsideAWindowIsRestored() {
        Shift shift = new Shift(Shift.MANAGED, folder);
        Path plan = shift.goDown();
        configure(FROZEN);

        Ending ending = shift.apply(plan.toString());

        assertThat(ending.words()).contains("The outage was ended early", "allowed again from Fri 2026-12-04 00:00");
        assertThat(ending.changes()).isEmpty();
        assertThat(shift.world.controlPlane()).hasToString("1.33");
        shift.cluster.requireServing();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void aDrainThatRunsLateFinishesItsNodesAndBeginsNoOther(int atOnce) {
        ClusterSpec spec = ClusterSpec.cluster("shop", "1.34")
                .with(WorkloadSpec.deployment("shop", "web").replicas(6))
                .with(GroupSpec.named("old").nodes(3))
                .with(GroupSpec.named("new").nodes(3));
        Shell shell = new Shell(folder).withSandbox(spec);
        shell.write("upshift.yaml", nightly("9:00", "9:15") + "limits: {drains: " + atOnce + "}\n");
        shell.run("plan retire-nodegroup --nodegroup old --sandbox box --save plan.json")
                .expect(0);

        // Load balancers get three polls to deregister a node, so slow polls make the drain run late.
        Shell.Ran first = shell.run("apply plan.json --yes --poll-interval 5m").expect(PAUSED);

        assertThat(first.err().lines().filter(line -> line.contains("Excluding node")))
                .hasSize(atOnce);
        Ports ports = SandboxDirectory.read(folder.resolve("box")).ports();
        List<String> begun = ports.kube().nodes().stream()
                .filter(node -> node.label(Node.DRAIN_MARK).isPresent())
                .map(Node::name)
                .toList();
        assertThat(ports.kube().pods())
                .filteredOn(pod -> pod.namespace().equals("shop"))
                .hasSize(6)
                .noneMatch(pod -> begun.contains(pod.node()));
        shell.run("apply plan.json --yes").expect(0);
    }

    @Test
    void aRehearsalIgnoresAFreezeAndSaysSo() {
        Shift shift = shift(Shift.MANAGED, FROZEN);

        Ending rehearsal = shift.cluster.run("upshift rehearse " + shift.plan("up", "--to 1.34"));

        assertThat(rehearsal.exit()).isZero();
        assertThat(rehearsal.words()).contains("no pause, even for a maintenance window or a freeze");
    }
}
