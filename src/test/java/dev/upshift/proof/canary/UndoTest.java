package dev.upshift.proof.canary;

import static dev.upshift.proof.canary.UndoScene.CANARY;
import static dev.upshift.proof.canary.UndoScene.GROUP;
import static dev.upshift.proof.canary.UndoScene.HOST;
import static dev.upshift.proof.canary.UndoScene.OLD;
import static dev.upshift.proof.canary.UndoScene.WEB;
import static dev.upshift.proof.canary.UndoScene.applyUntil;
import static dev.upshift.proof.canary.UndoScene.crashOnNewNodes;
import static dev.upshift.proof.canary.UndoScene.deploy;
import static dev.upshift.proof.canary.UndoScene.during;
import static dev.upshift.proof.canary.UndoScene.emptyCluster;
import static dev.upshift.proof.canary.UndoScene.fewestReady;
import static dev.upshift.proof.canary.UndoScene.killAfter;
import static dev.upshift.proof.canary.UndoScene.podsOf;
import static dev.upshift.proof.canary.UndoScene.requireUndone;
import static dev.upshift.proof.canary.UndoScene.requireUpgraded;
import static dev.upshift.proof.canary.UndoScene.settings;
import static dev.upshift.proof.canary.UndoScene.shop;
import static dev.upshift.proof.canary.UndoScene.step;
import static dev.upshift.proof.canary.UndoScene.trial;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.upshift.model.ExitCode;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Problem;
import dev.upshift.model.kube.Pod;
import dev.upshift.proof.Operator;
import dev.upshift.proof.PausesTest;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.proof.monitor.Interceptor;
import dev.upshift.proof.monitor.KillSwitch;
import dev.upshift.run.Outcome;
import dev.upshift.run.journal.RunEvent;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.spec.BudgetSpec;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.Fault;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.WorkingNodes;
import dev.upshift.sandbox.spec.WorkloadSpec;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What makes a canary fail, and that the undo leaves the node group as it was. */
@Tag("slow")
class UndoTest {
    private static final ObjectRef SOLO = ObjectRef.of("Deployment", "shop", "solo");

    @TempDir
    private Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"1", "100%"})
    void crashingPodsAreRescuedDespiteTheirPdbAndTheNextRunTriesAgain(String size) {
        Trial trial = trial(shop(), size, folder);
        crashOnNewNodes(trial, WEB);
        AtomicInteger fewest = fewestReady(trial, WEB);

        Problem problem = requireUndone(trial);

        assertThat(fewest).hasValue(2);
        assertThat(problem.message())
                .matches(
                        "The canary of node group general failed at step 1.36/nodegroup/general/canary/drain, and Upshift has undone it. Deployment shop/web failed on the new nodes .CrashLoopBackOff.: pod web-.* on ip-.*"
                                + " Node group general was not updated, and the temporary node group is deleted. The applications have recovered.");
        assertThat(problem.fix()).contains("plan a rollback");
        assertThat(trial.events.get(trial.events.size() - 1).step()).isEqualTo(step(trial, "/canary/drain"));

        requireUndone(trial);
        trial.sandbox.fleet().setWorkingNodes(WEB, null);
        requireUpgraded(trial);
        assertThat(trial.monitor.changesMade())
                .filteredOn(change -> change.startsWith("createNodegroup"))
                .hasSize(3);
    }

    @Test
    void theCommandLineShowsTheUndoAndHowToRollTheControlPlaneBack() {
        Sandbox sandbox = Sandbox.of(shop());
        Operator operator = new Operator(sandbox, folder);
        operator.plan("upgrade --to 1.36 --canary 1");
        sandbox.fleet().setWorkingNodes(WEB, new WorkingNodes(OLD, List.of()));

        assertThat(operator.apply(3, ""))
                .contains("Upshift is undoing it.", "Upshift has undone it.", "upshift plan rollback --save")
                .doesNotContain("Still changed", "node replaced");
    }

    @Test
    void theOnlyPodOfADeploymentKeepsServing() {
        Trial trial = trial(
                shop().with(WorkloadSpec.deployment("shop", "solo").replicas(1).pace("1", "0")), "100%", folder);
        crashOnNewNodes(trial, SOLO);
        AtomicInteger fewest = fewestReady(trial, SOLO);

        assertThat(requireUndone(trial).message()).contains("shop/solo failed on the new nodes");
        assertThat(fewest).hasValue(1);
    }

    @Test
    void podsThatNeverBecomeReadyAreRescued() {
        Trial trial = trial(shop(), "1", folder);
        Interceptor slow =
                during(trial, "/canary/drain", () -> trial.sandbox.faults().add(Fault.SLOW_PULLS));
        Problem problem = requireUndone(trial, call -> {
            if (call.name().equals("deletePods")) {
                trial.sandbox.faults().clear();
            }
            return slow.intercept(call);
        });

        assertThat(problem.message()).contains("shop/web", "ContainerCreating", "The canary ran on ip-");
    }

    @Test
    void aDaemonSetThatCrashesOnTheNewNodesStopsTheCanaryBeforeAnyPodMoves() {
        Trial trial = trial(shop().with(WorkloadSpec.daemonSet("shop", "agent")), "1", folder);
        crashOnNewNodes(trial, ObjectRef.of("DaemonSet", "shop", "agent"));

        assertThat(requireUndone(trial).message())
                .contains("DaemonSet shop/agent")
                .endsWith("have recovered.");
        assertThat(trial.messages(RunEvent.Type.CHANGE)).noneMatch(change -> change.startsWith("Evicting"));
    }

    @Test
    void aHealthCheckThatFailsOnlyWhilePodsRunOnTheCanaryUndoesIt() {
        Trial trial = trial(shop(), "1", folder);
        Problem problem = requireUndone(trial, call -> {
            trial.probes.failing.clear();
            if (podsOf(trial, CANARY).stream().anyMatch(pod -> pod.ready() && WEB.equals(pod.controller()))) {
                trial.probes.failing.add(HOST);
            }
            return call.proceed();
        });

        assertThat(problem.message()).contains(HOST, "The canary ran on ip-").endsWith("have recovered.");
    }

    @Test
    void damageThatOutlastsTheUndoIsNotBlamedOnTheNodes() {
        Trial trial = trial(shop(), "1", folder);

        assertThat(requireUndone(trial, during(trial, "/canary/soak", () -> trial.probes.failing.add(HOST)))
                        .message())
                .contains("failed at step 1.36/nodegroup/general/canary/soak", "have not recovered after 3m");
    }

    @Test
    void anUnknownHealthCheckNeitherPromotesNorUndoes() {
        Trial trial = trial(shop(), "1", folder);

        Outcome paused = trial.applyAll(during(trial, "/canary/soak", () -> trial.probes.unreachable.add(HOST)));
        Outcome again = trial.applyAll();

        assertThat(List.of(paused, again))
                .allMatch(outcome -> outcome.exitCode() == ExitCode.PAUSED && outcome.leftBehind() != null);
        assertThat(podsOf(trial, CANARY)).anyMatch(pod -> WEB.equals(pod.controller()));
        assertThat(trial.world.group(GROUP).version()).isEqualTo(OLD);
        trial.probes.unreachable.clear();
        requireUpgraded(trial);
    }

    @ParameterizedTest
    @CsvSource({
        "NODE_NEVER_JOINS, have not become Ready",
        "NO_CAPACITY, InsufficientInstanceCapacity",
        "QUOTA_REACHED, VcpuLimitExceeded"
    })
    void aCanaryThatGetsNoNodesIsDeleted(Fault fault, String cause) {
        Trial trial = trial(shop(), "1", folder);
        applyUntil(trial, "/canary/choose-nodes");
        trial.sandbox.faults().add(fault);

        Problem problem = requireUndone(trial);

        assertThat(problem.message())
                .contains("at step 1.36/nodegroup/general/canary/create", cause)
                .endsWith("The applications are healthy.");
        assertThat(problem.fix()).startsWith("To go on, fix the cause and apply");
        trial.sandbox.faults().clear();
        requireUpgraded(trial);
    }

    @Test
    void aStatefulSetMovesToTheZoneOfItsVolumeAndBack() {
        ObjectRef db = ObjectRef.of("StatefulSet", "shop", "db");
        Trial trial = trial(
                shop().with(WorkloadSpec.statefulSet("shop", "db").replicas(3).zonalVolumes())
                        .with(BudgetSpec.named("shop", "db")),
                "2",
                folder);
        crashOnNewNodes(trial, db);
        AtomicInteger fewest = fewestReady(trial, db);

        assertThat(requireUndone(trial).message()).contains("StatefulSet shop/db failed on the new nodes");
        trial.sandbox.fleet().setWorkingNodes(db, null);
        applyUntil(trial, "/canary/confirm");
        assertThat(podsOf(trial, CANARY))
                .filteredOn(pod -> db.equals(pod.controller()))
                .hasSize(2);
        requireUpgraded(trial);
        assertThat(fewest).hasValue(2);
    }

    @Test
    void aPodWithLocalDataThatLandsOnTheCanaryIsNotLostWithIt() {
        Trial trial = trial(shop(), "100%", folder);
        applyUntil(trial, "/canary/confirm");
        deploy(trial, WorkloadSpec.deployment("shop", "cache").replicas(1).emptyDir("data"));
        trial.probes.failing.add(HOST);

        Problem problem = PausesTest.problemOf(trial::applyAll);

        assertThat(problem.message()).contains("has not finished undoing it", HOST);
        assertThat(problem.findings().get(0).summary()).contains("shop/cache");
        assertThat(problem.leftBehind()).isNotNull();
        List<Pod> left = podsOf(trial, CANARY).stream()
                .filter(pod -> !pod.staysWithNode())
                .toList();
        assertThat(left).extracting(pod -> pod.workload().name()).containsExactly("cache");
        trial.sandbox.ports().kube().deletePods(List.of(left.get(0).ref()));
        trial.probes.failing.clear();
        assertThat(requireUndone(trial).message()).endsWith("have recovered.");
    }

    @Test
    void aCanaryThatSomeoneDeletesIsNotPromoted() {
        Trial trial = trial(shop(), "1", folder);

        Problem problem = requireUndone(
                trial,
                during(trial, "/canary/soak", () -> trial.sandbox.ports().eks().deleteNodegroup(CANARY)));

        assertThat(problem.message()).contains("Someone deleted node group " + CANARY);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFailureAfterTheUpdateHasBegunIsReportedAndNotUndone(boolean leaseIsDeleted) {
        Trial trial = trial(shop(), "1", folder);
        assertThatThrownBy(() -> trial.applyAll(killAfter("updateNodegroupVersion")))
                .isInstanceOf(KillSwitch.Killed.class);
        if (leaseIsDeleted) {
            trial.sandbox.fleet().deleteLease();
        }
        trial.sandbox.faults().add(Fault.NODE_NEVER_JOINS);

        Problem problem = PausesTest.problemOf(trial::applyAll);

        assertThat(problem.message()).doesNotContain("undone", "was not updated");
        assertThat(String.valueOf(problem.leftBehind())).contains(CANARY, "--abandon");
        trial.sandbox.faults().clear();
        requireUpgraded(trial);
    }

    @ParameterizedTest
    @ValueSource(strings = {"uncordon", "deletePods", "deleteNodegroup"})
    void anUndoIsFinishedAlthoughTheLeaseIsDeletedAndIsReportedOnlyOnce(String call) {
        Trial trial = trial(shop(), "1", folder);
        crashOnNewNodes(trial, WEB);
        assertThatThrownBy(() -> trial.applyAll(killAfter(call))).isInstanceOf(KillSwitch.Killed.class);
        trial.sandbox.fleet().deleteLease();

        requireUndone(trial);

        assertThat(trial.monitor.changesMade())
                .filteredOn(change -> change.startsWith("createNodegroup"))
                .hasSize(1);
        trial.sandbox.fleet().deleteLease();
        trial.sandbox.fleet().setWorkingNodes(WEB, null);
        requireUpgraded(trial);
    }

    @Test
    void whenTheCanaryOfOneGroupFailsNoCanaryIsLeft() {
        ClusterSpec spec = emptyCluster()
                .with(GroupSpec.named("batch").label("for", "batch"))
                .with(GroupSpec.named(GROUP).label("for", "web"))
                .with(WorkloadSpec.deployment("shop", "worker").nodeSelector("for", "batch"))
                .with(WorkloadSpec.deployment("shop", "web").nodeSelector("for", "web"));
        Trial trial = trial(Sandbox.of(spec), "1", settings(folder, "limits: {nodegroups: 2}"), folder);
        crashOnNewNodes(trial, WEB);

        assertThat(requireUndone(trial).message()).startsWith("The canary of node group general failed");
    }
}
