package dev.upshift.proof.health;

import static dev.upshift.proof.health.Applications.OLD;
import static dev.upshift.proof.health.Applications.WORKER;
import static dev.upshift.proof.health.Applications.after;
import static dev.upshift.proof.health.Applications.hasBegun;
import static dev.upshift.proof.health.Applications.inEveryPoll;
import static dev.upshift.proof.health.Applications.restarting;
import static dev.upshift.proof.health.Applications.twoGroups;
import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.Workload;
import dev.upshift.model.settings.Settings;
import dev.upshift.plan.Action;
import dev.upshift.port.KubePort;
import dev.upshift.proof.controller.ControllersTest;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.proof.monitor.Interceptor;
import dev.upshift.run.Outcome;
import dev.upshift.run.journal.RunEvent;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.Timing;
import dev.upshift.sandbox.spec.WorkloadSpec;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What happens in a cluster every day neither stops an upgrade nor raises an alarm. */
class OrdinaryLifeTest {
    private static final ObjectRef DB = ObjectRef.of("StatefulSet", "shop", "db");
    private static final ObjectRef BUSY = ObjectRef.of("Deployment", "shop", "busy");

    @TempDir
    private Path folder;

    private Trial upgrading(ClusterSpec cluster) {
        return Trial.of(cluster, "1.34", Settings.DEFAULTS, folder);
    }

    private static void requireUndisturbed(Trial trial, Interceptor life) {
        assertThat(trial.applyAll(life).kind()).isEqualTo(Outcome.Kind.FINISHED);
        assertThat(trial.messages(RunEvent.Type.UNHEALTHY)).isEmpty();
    }

    private static void redeploy(Trial trial, ObjectRef workload) {
        trial.sandbox.ports().kube().restart(workload, trial.sandbox.now().toString(), trial.sandbox.now());
    }

    private static Interceptor everyNthPoll(int polls, Runnable work) {
        AtomicInteger count = new AtomicInteger();
        return inEveryPoll(() -> {
            if (count.incrementAndGet() % polls == 0) {
                work.run();
            }
        });
    }

    @ParameterizedTest
    @CsvSource({"ROLLING, 7", "RECREATE, 15"})
    void deploysAllTheTime(Workload.Style style, int polls) {
        Trial trial = upgrading(twoGroups()
                .with(WorkloadSpec.deployment("shop", "busy").replicas(4).rollout(style)));

        requireUndisturbed(trial, everyNthPoll(polls, () -> redeploy(trial, BUSY)));
    }

    @Test
    void aStatefulSetWhoseRolloutOutlastsTheGatesTimeout() {
        Trial trial = upgrading(twoGroups()
                .timing(Timing.POD_START, Duration.ofMinutes(2))
                .with(WorkloadSpec.statefulSet("shop", "db").replicas(10)));

        requireUndisturbed(trial, after("updateClusterVersion", () -> redeploy(trial, DB)));
    }

    @ParameterizedTest(name = "scaled to {0}")
    @ValueSource(ints = {0, 1, 40})
    void anAutoscalerEvenIfItsNewPodsStayPending(int replicas) {
        Trial trial = upgrading(
                twoGroups().with(WorkloadSpec.deployment("shop", "busy").onePer(Node.HOSTNAME_LABEL)));

        requireUndisturbed(
                trial,
                after("updateClusterVersion", () -> trial.sandbox.ports().kube().scale(BUSY, replicas)));
    }

    @Test
    void aWorkloadThatWasLargerOnPlanningDayAndGrowsAgainWithPendingPods() {
        Trial trial = upgrading(twoGroups()
                .with(WorkloadSpec.deployment("shop", "busy")
                        .replicas(2)
                        .onNodegroup("general")
                        .onePer(Node.HOSTNAME_LABEL)));
        trial.sandbox.ports().kube().scale(BUSY, 1);
        trial.sandbox.sleep(Duration.ofMinutes(1));

        requireUndisturbed(trial, after("updateClusterVersion", () -> {
            String free = trial.sandbox.fleet().nodes().stream()
                    .filter(node -> node.isIn("general")
                            && trial.sandbox.fleet().podsOn(node.name()).stream()
                                    .noneMatch(pod -> pod.workload().equals(BUSY)))
                    .findFirst()
                    .orElseThrow()
                    .name();
            trial.sandbox.fleet().cordon(free);
            trial.sandbox.ports().kube().scale(BUSY, 2);
        }));
    }

    @Test
    void aWorkloadThatIsDeleted() {
        Trial trial = upgrading(twoGroups());

        requireUndisturbed(
                trial,
                call -> call.isTo(KubePort.class)
                                && hasBegun(trial, Action.UpgradeControlPlane.class)
                                && Set.of("workloads", "pods").contains(call.name())
                        ? ((List<?>) Objects.requireNonNull(call.proceed()))
                                .stream()
                                        .filter(object -> !WORKER.equals(
                                                object instanceof Pod pod ? pod.workload() : ((Workload) object).ref()))
                                        .toList()
                        : call.proceed());
    }

    @Test
    void aLostSpotNodeThatHadTheOnlyPod() {
        Trial trial = upgrading(ClusterSpec.cluster("shop", OLD.toString())
                .zones(1)
                .timing(Timing.POD_START, Duration.ofSeconds(100))
                .with(GroupSpec.named("system").nodes(1))
                .with(ControllersTest.karpenter("1.9.2"))
                .karpenterNodes("default", 1, OLD.toString())
                .with(WorkloadSpec.deployment("shop", "busy")
                        .replicas(1)
                        .nodeSelector(Node.NODEPOOL_LABEL, "default")));

        requireUndisturbed(
                trial,
                after(
                        "updateClusterVersion",
                        () -> trial.sandbox.fleet().nodes().stream()
                                .filter(node -> node.compute() == Compute.KARPENTER)
                                .forEach(node -> trial.sandbox.fleet().remove(node.name()))));
    }

    @ParameterizedTest(name = "after {0} earlier")
    @ValueSource(ints = {0, 1})
    void oneRestartDuringTheUpgradeOrItsVerification(int earlier) {
        Trial trial = upgrading(twoGroups());
        Set<String> first = trial.sandbox.ports().kube().podsIn("shop").stream()
                .map(Pod::name)
                .collect(Collectors.toSet());

        requireUndisturbed(
                trial,
                restarting(
                        WORKER,
                        pod -> first.contains(pod.name())
                                ? earlier + (hasBegun(trial, Action.UpgradeControlPlane.class) ? 1 : 0)
                                : trial.messages(RunEvent.Type.PROGRESS).stream()
                                                .anyMatch(message -> message.startsWith("Everything is healthy"))
                                        ? 1
                                        : 0));
    }

    @Test
    void restartsBetweenPlanningAndApplying() {
        Trial trial = upgrading(twoGroups());
        Set<String> first = trial.sandbox.ports().kube().podsIn("shop").stream()
                .map(Pod::name)
                .collect(Collectors.toSet());

        requireUndisturbed(trial, restarting(WORKER, pod -> first.contains(pod.name()) ? 5 : 0));
    }

    @ParameterizedTest(name = "Ready on planning day: {0}; Ready when the run begins: {1}")
    @CsvSource({"false, false", "true, false", "false, true"})
    void aWorkloadThatWasCrashLoopingBefore(boolean atPlanning, boolean atStart) {
        Sandbox sandbox = Sandbox.of(twoGroups());
        sandbox.fleet().setCrashing(WORKER, true);
        sandbox.sleep(Duration.ofMinutes(10));
        sandbox.fleet().setCrashing(WORKER, !atPlanning);
        Trial trial = new Trial(sandbox, List.of(), ports -> Trial.plan(ports, "1.34", Settings.DEFAULTS), folder);
        sandbox.fleet().setCrashing(WORKER, !atStart);

        requireUndisturbed(
                trial, after("updateClusterVersion", () -> sandbox.fleet().setCrashing(WORKER, true)));
    }

    @Test
    void aWorkloadThatHadOnlySomeOfItsPodsBefore() {
        requireUndisturbed(
                upgrading(twoGroups()
                        .with(WorkloadSpec.deployment("shop", "busy")
                                .replicas(5)
                                .onePer(Node.HOSTNAME_LABEL))),
                Interceptor.Call::proceed);
    }

    @Test
    void aClusterInWhichSomePodIsAlwaysStarting() {
        ClusterSpec cluster = twoGroups().timing(Timing.POD_START, Duration.ofSeconds(25));
        IntStream.range(0, 4)
                .forEach(index -> cluster.with(
                        WorkloadSpec.deployment("shop", "churn" + index).replicas(3)));
        Trial trial = upgrading(cluster);
        AtomicInteger turn = new AtomicInteger();

        requireUndisturbed(trial, inEveryPoll(() -> {
            String name = "churn" + turn.incrementAndGet() % 4;
            trial.sandbox.ports().kube().podsIn("shop").stream()
                    .filter(pod -> pod.isServing() && pod.workload().name().equals(name))
                    .findFirst()
                    .ifPresent(pod -> trial.sandbox.ports().kube().deletePods(List.of(pod.ref())));
        }));
    }
}
