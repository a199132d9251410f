package dev.upshift.proof.migration;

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

import dev.upshift.app.PlanService;
import dev.upshift.model.ExitCode;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Problem;
import dev.upshift.model.RuleId;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.kube.LabelSelector;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.settings.Strategy;
import dev.upshift.plan.Action;
import dev.upshift.plan.CanaryAction;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.Plan;
import dev.upshift.plan.planner.draft.PlanOptions;
import dev.upshift.plan.planner.migration.MoveDestination;
import dev.upshift.plan.planner.migration.ReplacementOptions;
import dev.upshift.plan.trial.MoveTrial;
import dev.upshift.port.EksPort;
import dev.upshift.port.Ports;
import dev.upshift.port.RequestToken;
import dev.upshift.proof.canary.UndoScene;
import dev.upshift.proof.fixture.Kills;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.proof.monitor.Interceptor;
import dev.upshift.run.Outcome;
import dev.upshift.run.RunOptions;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.spec.BudgetSpec;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.Fault;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.Timing;
import dev.upshift.sandbox.spec.Timings;
import dev.upshift.sandbox.spec.WorkloadSpec;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** With a soak, a node group's pods come back to it if they fail on their new nodes. */
class MoveUndoTest {
    private static final ObjectRef PINNED = ObjectRef.of("Deployment", "shop", "pinned");

    @TempDir
    private Path folder;

    enum Move {
        REPLACE,
        RETIRE
    }

    private static ClusterSpec shop() {
        return ClusterSpec.cluster("shop", NEW.toString())
                .zones(1)
                .timings(Timings.BRISK)
                .with(GroupSpec.named("old").nodes(2).version(OLD.toString()))
                .with(WorkloadSpec.deployment("shop", "web").replicas(3))
                .with(BudgetSpec.named("shop", "web"))
                .with(WorkloadSpec.deployment("shop", "pinned").replicas(2).onNodegroup("old"));
    }

    private static Sandbox sandbox(Move move, ClusterSpec spec) {
        if (move == Move.REPLACE) {
            return Sandbox.of(spec);
        }
        Sandbox sandbox = Sandbox.of(spec.with(GroupSpec.named("new").nodes(0)));
        sandbox.ports().eks().scaleNodegroup("new", new Nodegroup.Scaling(0, 9, 2), new RequestToken("grow"));
        sandbox.sleep(Duration.ofMinutes(5));
        return sandbox;
    }

    private static Plan plan(Move move, Ports ports, Settings settings, @Nullable Duration soak) {
        PlanService planning = Trial.planning(ports, settings);
        return (move == Move.REPLACE
                        ? planning.replace("old", new ReplacementOptions("new", null, List.of(), null, null), soak)
                        : planning.retire("old", new MoveDestination("new", null), soak))
                .plan();
    }

    private Trial trial(Move move, ClusterSpec spec) {
        return new Trial(
                sandbox(move, spec), List.of(), ports -> plan(move, ports, settings(folder, ""), null), folder);
    }

    private Trial trial(Move move) {
        return trial(move, shop());
    }

    private static void requireBack(Trial trial) {
        boolean replaces = trial.saved().plan().operation() == Plan.Operation.REPLACE_NODEGROUP;
        assertThat(trial.world.ports().eks().nodegroupNames())
                .containsExactlyInAnyOrderElementsOf(replaces ? List.of("old") : List.of("old", "new"));
        trial.sandbox.sleep(Duration.ofMinutes(5));
        assertThat(UndoScene.podsOf(trial, "old"))
                .filteredOn(pod -> pod.namespace().equals("shop"))
                .hasSize(trial.world.ports().kube().podsIn("shop").size())
                .allMatch(Pod::ready);
        assertThat(trial.world
                        .ports()
                        .kube()
                        .workload(PINNED)
                        .orElseThrow()
                        .template()
                        .nodeTerms())
                .containsExactly(LabelSelector.of(Map.of(Node.NODEGROUP_LABEL, "old")));
        requireNothingLeft(trial);
    }

    private static Problem requireUndone(Trial trial, Interceptor interceptor) {
        Problem problem = problemOf(() -> trial.applyAll(interceptor));
        assertThat(problem.message()).contains("of node group old failed", "Upshift has undone it");
        assertThat(problem.reason().exitCode()).isEqualTo(ExitCode.BLOCKED);
        assertThat(problem.leftBehind()).isNull();
        requireBack(trial);
        return problem;
    }

    private static void requireMoved(Trial trial) {
        assertThat(trial.applyAll().kind()).isEqualTo(Outcome.Kind.FINISHED);
        assertThat(trial.world.ports().eks().nodegroupNames()).containsExactly("new");
        requireNothingLeft(trial);
    }

    @ParameterizedTest
    @EnumSource
    void theSoakComesBetweenTheDrainAndTheDeletion(Move move) {
        Trial trial = trial(move);
        assertThat(trial.saved().plan().steps())
                .map(step -> step.id().text().replaceAll(".*/", ""))
                .containsSubsequence("begin-trial", "cordon", "drain", "soak", "end-trial", "delete");
        requireMoved(trial);
        assertThat(trial.applyAll().message()).contains("applied already");
    }

    @ParameterizedTest
    @EnumSource
    void aSoakOfZeroOverridesTheSettingsAndLeavesThePlanAsItIsWithoutOne(Move move) {
        Ports ports = sandbox(move, shop()).ports();
        assertThat(plan(move, ports, settings(folder, ""), Duration.ZERO).steps())
                .isEqualTo(plan(move, ports, Settings.DEFAULTS, null).steps())
                .noneMatch(step -> step.action() instanceof CanaryAction || step.action() instanceof Action.Soak);
    }

    @ParameterizedTest
    @EnumSource
    void crashingPodsAreRescuedInSpiteOfTheirPdbAndARerunTriesAgain(Move move) {
        Trial trial = trial(move);
        AtomicInteger fewest = UndoScene.fewestReady(trial, WEB);
        crashOnNewNodes(trial, WEB);
        Problem problem = requireUndone(trial, Interceptor.Call::proceed);
        assertThat(problem.message()).endsWith("The applications have recovered.");
        assertThat(problem.findings()).extracting(Finding::object).containsOnly(WEB);
        assertThat(fewest).hasValue(2);
        trial.sandbox.fleet().setWorkingNodes(WEB, null);
        trial.monitor.startOver();
        requireMoved(trial);
    }

    @ParameterizedTest
    @EnumSource
    void aRepinnedWorkloadThatCrashesGetsItsSelectorBack(Move move) {
        Trial trial = trial(move);
        crashOnNewNodes(trial, PINNED);
        assertThat(requireUndone(trial, Interceptor.Call::proceed).findings())
                .extracting(Finding::object)
                .containsOnly(PINNED);
    }

    @ParameterizedTest
    @EnumSource
    void aFailedHealthCheckBringsReadyPodsBackWithNoWorkloadEverDown(Move move) {
        Trial trial = trial(
                move,
                shop().with(WorkloadSpec.deployment("shop", "lone").replicas(1).pace("1", "0"))
                        .with(WorkloadSpec.deployment("shop", "single")
                                .replicas(1)
                                .pace("1", "0")
                                .onNodegroup("old"))
                        .with(WorkloadSpec.statefulSet("shop", "db").replicas(2))
                        .with(WorkloadSpec.statefulSet("shop", "queue")
                                .replicas(2)
                                .onNodegroup("old")));
        List<AtomicInteger> fewest = Stream.of(
                        WEB,
                        PINNED,
                        ObjectRef.of("Deployment", "shop", "lone"),
                        ObjectRef.of("Deployment", "shop", "single"),
                        ObjectRef.of("StatefulSet", "shop", "db"),
                        ObjectRef.of("StatefulSet", "shop", "queue"))
                .map(workload -> UndoScene.fewestReady(trial, workload))
                .toList();
        requireUndone(trial, during(trial, "/soak", () -> trial.probes.failing.add(HOST)));
        assertThat(fewest).allMatch(pods -> pods.get() > 0);
    }

    @ParameterizedTest
    @EnumSource
    void unknownHealthNeitherDeletesNorUndoes(Move move) {
        Trial trial = trial(move);
        assertThat(trial.applyAll(during(trial, "/soak", () -> trial.probes.unreachable.add(HOST)))
                        .exitCode()
                        .number())
                .isEqualTo(5);
        assertThat(trial.world.ports().eks().nodegroupNames()).contains("old", "new");
        assertThat(UndoScene.nodesOf(trial, "old")).allMatch(Node::cordoned);
        trial.probes.unreachable.clear();
        requireMoved(trial);
    }

    @ParameterizedTest
    @EnumSource
    void abandoningUndoesTheMove(Move move) {
        for (String step : List.of("/begin-trial", "/cordon", "/pinned", "/drain", "/soak")) {
            Trial trial = trial(move);
            applyUntil(trial, step);
            assertThat(trial.apply(trial.options(RunOptions.Extent.ABANDON)).kind())
                    .isEqualTo(Outcome.Kind.ABANDONED);
            requireBack(trial);
        }
    }

    @Test
    void aReplacementWhoseNodesNeverJoinIsDeleted() {
        Trial trial = trial(Move.REPLACE);
        trial.sandbox.faults().add(Fault.NODE_NEVER_JOINS);
        assertThat(requireUndone(trial, Interceptor.Call::proceed).message()).contains("NodeCreationFailure");
    }

    @Test
    void aSlowPodOfARepinnedWorkloadIsReadyAgainBeforeItsRolloutStrategyIsRestored() {
        Trial trial = trial(
                Move.RETIRE,
                shop().timing(Timing.POD_START, Duration.ofSeconds(50))
                        .with(WorkloadSpec.deployment("shop", "single")
                                .replicas(1)
                                .pace("1", "0")
                                .onNodegroup("old")));
        applyUntil(trial, "/shop/single");
        AtomicInteger fewest = UndoScene.fewestReady(trial, ObjectRef.of("Deployment", "shop", "single"));
        trial.apply(trial.options(RunOptions.Extent.ABANDON));
        requireBack(trial);
        assertThat(fewest).hasValue(1);
    }

    @Test
    void onceTheMoveIsAcceptedAbandoningOnlyUncordons() {
        Trial trial = trial(Move.REPLACE);
        applyUntil(trial, "/end-trial");
        trial.apply(trial.options(RunOptions.Extent.ABANDON));
        assertThat(UndoScene.podsOf(trial, "new"))
                .filteredOn(pod -> pod.namespace().equals("shop"))
                .hasSize(5);
        requireNothingLeft(trial);
    }

    @Test
    void aSupersedingPlanKeepsTheReplacement() {
        Trial first = trial(Move.REPLACE);
        applyUntil(first, "/drain");
        Trial next =
                new Trial(first.sandbox, List.of(), ports -> plan(Move.RETIRE, ports, Settings.DEFAULTS, null), folder);
        next.monitor.startOver();
        assertThat(next.apply(next.options(RunOptions.Extent.ALL_STAGES).with(new RunOptions.Supersede("")))
                        .kind())
                .isEqualTo(Outcome.Kind.FINISHED);
        assertThat(next.world.ports().eks().nodegroupNames()).containsExactly("new");
    }

    @Test
    void aNodeGroupOfTheSameNameThatSomeoneElseCreatedIsNeverDeleted() {
        Trial trial = trial(Move.REPLACE);
        EksPort.Writer eks = trial.world.ports().eks();
        MigrationAction.CreateNodegroup creation = trial.saved()
                .plan()
                .actions(MigrationAction.CreateNodegroup.class)
                .findFirst()
                .orElseThrow();
        eks.createNodegroup(
                creation.after(trial.world.group("old")),
                eks.groupDetail("old").orElseThrow().forCopy(),
                new RequestToken("theirs"));
        trial.sandbox.sleep(Duration.ofMinutes(10));
        crashOnNewNodes(trial, WEB);
        problemOf(trial::applyAll);
        assertThat(eks.nodegroupNames()).contains("old", "new");
        trial.sandbox.sleep(Duration.ofMinutes(5));
        assertThat(trial.world.ports().kube().podsIn("shop")).allMatch(Pod::ready);
    }

    @Test
    void thePlanSaysThatAManualEditCannotBeUndone() {
        Plan plan = plan(
                Move.REPLACE,
                Sandbox.of(shop()).ports(),
                settings(folder, "owners: [{object: Deployment/shop/pinned, owner: argo-cd}]"),
                null);
        assertThat(plan.findings())
                .filteredOn(finding -> finding.rule().equals(RuleId.NOT_UNDONE))
                .singleElement()
                .extracting(Finding::summary)
                .asString()
                .contains("shop/pinned");
        assertThat(plan.actions(Action.Soak.class)).hasSize(1);
        assertThat(MoveTrial.allOf(plan)).isEmpty();
    }

    @Test
    void anUpgradeUndoesItsReplacementBeforeTheControlPlaneMoves() {
        PlanOptions options = new PlanOptions(Set.of(), Set.of(), PlanOptions.TestNodes.NONE, Set.of("old"));
        Trial trial = new Trial(
                ReplaceTest.shop("1.32", GroupSpec.named("old").amazonLinux2().version("1.31")),
                List.of(),
                ports -> Trial.planning(ports, settings(folder, ""))
                        .upgrade(KubeVersion.parse("1.33"), Strategy.LOCKSTEP, options)
                        .plan(),
                folder);
        assertThat(problemOf(() ->
                                trial.applyAll(during(trial, "old-al2023/soak", () -> trial.probes.failing.add(HOST))))
                        .message())
                .contains("replacement of node group old failed");
        assertThat(trial.world.ports().eks().nodegroupNames()).containsExactly("old");
        assertThat(trial.world.controlPlane()).hasToString("1.32");
        requireNothingLeft(trial);
        trial.probes.failing.clear();
        trial.monitor.startOver();
        UndoScene.requireUpgraded(trial);
    }

    @Tag("slow")
    @ParameterizedTest
    @EnumSource
    void aRunThatIsKilledAnywhereStillUndoesTheMove(Move move) {
        Plan plan = trial(move).saved().plan();
        Set<String> killedAt = Kills.atEveryChange(
                () -> {
                    Trial trial = new Trial(sandbox(move, shop()), List.of(), ports -> plan, folder);
                    crashOnNewNodes(trial, WEB);
                    return trial;
                },
                trial -> !Kills.hasStarted(trial, "/cordon")
                        || trial.note().undo().isPresent(),
                trial -> requireUndone(trial, Interceptor.Call::proceed));
        assertThat(killedAt)
                .contains(
                        "setPlacement",
                        "uncordon",
                        "deletePods",
                        move == Move.REPLACE ? "deleteNodegroup" : "setTaint");
    }
}
