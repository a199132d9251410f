package dev.upshift.proof.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.upshift.app.DoctorService;
import dev.upshift.check.Databases;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.Target;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.settings.Strategy;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.observe.Observer;
import dev.upshift.observe.SymptomReader;
import dev.upshift.observe.UpdateHistory;
import dev.upshift.plan.planner.draft.PlanOptions;
import dev.upshift.port.EksPort;
import dev.upshift.port.RequestToken;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.proof.migration.RetireTest;
import dev.upshift.proof.monitor.Breach;
import dev.upshift.run.Outcome;
import dev.upshift.run.journal.RunEvent;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.Timing;
import dev.upshift.sandbox.spec.WorkloadSpec;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Drains of nodes with databases, brokers and Jobs: Upshift's own, and EKS's. */
class OperatorsTest {
    private static final ObjectRef JOB = ObjectRef.of("Job", "shop", "report");

    @TempDir
    private Path folder;

    private final List<Pod> evicted = new ArrayList<>();

    private static ClusterSpec cluster() {
        return ClusterSpec.cluster("shop", "1.34");
    }

    @Test
    void twoDatabasesWithEachPrimaryBesideTheOthersReplicaBothSwitchOver() {
        Sandbox sandbox = RetireTest.crowdedOntoOld(
                Databases.withPostgres(Databases.withPostgres(cluster(), "a", 2, 1), "b", 2, 2), 2);
        assertThat(primaries(sandbox)).extracting(Pod::node).doesNotHaveDuplicates();

        retire(sandbox, "Pod db/a-2 was evicted from a node that still takes pods or requests");

        assertThat(evicted)
                .extracting(pod -> pod.labels().get("cnpg.io/instanceRole"))
                .contains("replica")
                .doesNotContain("primary");
        assertThat(primaries(sandbox)).hasSize(2).allMatch(Pod::isServing);
    }

    @Test
    void theNodeWithThePrimaryIsDrainedAfterTheOthers() {
        Sandbox sandbox = RetireTest.crowdedOntoOld(Databases.withPostgres(cluster(), "a", 2, 1), 2);
        String node = primaries(sandbox).get(0).node();
        assertThat(sandbox.fleet().nodes()).first().extracting(Node::name).isEqualTo(node);

        assertThat(retire(sandbox).messages(RunEvent.Type.CHANGE))
                .filteredOn(message -> message.startsWith("Excluding"))
                .last()
                .asString()
                .contains(node);
    }

    @Test
    void aNodeGroupUpdateThatStartsAtThePrimarysNodeGetsAReplicaMovedForIt() {
        Sandbox unaided = withPrimaryOnFirstNode();
        unaided.ports()
                .eks()
                .updateNodegroupVersion(
                        new EksPort.NodegroupVersionRequest("general", KubeVersion.parse("1.34"), null, null, false),
                        new RequestToken("by-hand"));
        unaided.sleep(Duration.ofHours(1));
        assertThat(new UpdateHistory(unaided.ports().eks()).of(UpdateSubject.nodegroup("general")))
                .as("without help")
                .singleElement()
                .asString()
                .contains("PodEvictionFailure", "db/a-primary");

        Snapshot failed = new Observer(unaided.ports(), new Target.SandboxDir("/sandbox")).present();
        assertThat(DoctorService.diagnose(
                                Trial.context(Settings.DEFAULTS),
                                failed,
                                new SymptomReader(unaided.ports()).read(failed))
                        .blockers())
                .extracting(Finding::fix)
                .anyMatch(fix -> fix.contains("delete one replica's pod"))
                .noneMatch(fix -> fix.contains("edit pdb"));

        Trial trial = Trial.of(withPrimaryOnFirstNode(), "1.34", Strategy.LOCKSTEP, PlanOptions.NONE, folder);
        trial.monitor.allowDrains();

        assertThat(trial.applyAll().kind()).isEqualTo(Outcome.Kind.FINISHED);
        assertThat(trial.messages(RunEvent.Type.CHANGE))
                .filteredOn(message -> message.startsWith("Evicting the replica"))
                .hasSize(1);
    }

    @Test
    void aRefusalByStrimzisWebhookIsWaitedOut() {
        Trial trial = retire(
                RetireTest.crowdedOntoOld(Databases.withKafka(cluster(), true), 2),
                "PodDisruptionBudget db/events has 2 of 3 pods");

        assertThat(trial.messages(RunEvent.Type.PROGRESS))
                .anyMatch(message -> message.contains("Strimzi will move the pod"));
    }

    @ParameterizedTest
    @CsvSource({"40, false", "90, true"})
    void aJobMayFinishUpToItsTimeoutWhichIsLongerThanTheDrains(int minutesLeft, boolean isEvicted) {
        Sandbox sandbox = RetireTest.crowdedOntoOld(
                cluster()
                        .with(WorkloadSpec.podOf(JOB, "report-a"))
                        .timing(Timing.JOB_REMAINDER, Duration.ofMinutes(minutesLeft)),
                2);

        assertThat(retire(sandbox).messages(RunEvent.Type.PROGRESS))
                .anyMatch(message -> message.contains("timeouts.jobs"));
        assertThat(evicted.stream().anyMatch(pod -> JOB.equals(pod.controller())))
                .isEqualTo(isEvicted);
    }

    @Test
    void aRunnerWithoutAControllerNeedsNoFlagToFinishButIsNeverEvictedWithoutOne() {
        ClusterSpec spec =
                cluster().with(WorkloadSpec.barePod("ci", "build").label("job.runner.gitlab.com/pod", "build"));
        retire(RetireTest.crowdedOntoOld(spec, 2));

        Sandbox endless = RetireTest.crowdedOntoOld(
                cluster()
                        .with(WorkloadSpec.barePod("ci", "build").label("job.runner.gitlab.com/pod", "build"))
                        .timing(Timing.JOB_REMAINDER, Duration.ofHours(9)),
                2);
        assertThatThrownBy(() -> retire(endless))
                .isInstanceOf(UpshiftException.class)
                .hasMessageContaining("explicit flag");
        assertThat(evicted).extracting(Pod::name).doesNotContain("build");
    }

    @Test
    void aDeploymentOfAnOperatorIsEvictedAndNotRestarted() {
        Trial trial = retire(RetireTest.crowdedOntoOld(
                cluster()
                        .with(WorkloadSpec.deployment("shop", "lone")
                                .replicas(1)
                                .ownedBy(Owner.OPERATOR)),
                2));

        assertThat(trial.messages(RunEvent.Type.CHANGE))
                .noneMatch(message -> message.startsWith("Starting a second pod"));
        assertThat(evicted).anyMatch(pod -> pod.name().startsWith("lone"));
    }

    @Test
    void aRestartThatSomethingUndoesIsTriedOnce() {
        Trial trial = plan(RetireTest.crowdedOntoOld(
                cluster().with(WorkloadSpec.deployment("shop", "lone").replicas(1)), 2));

        assertThat(trial.applyAll(call -> call.name().equals("restart") ? null : call.proceed())
                        .kind())
                .isEqualTo(Outcome.Kind.FINISHED);
        assertThat(trial.messages(RunEvent.Type.CHANGE))
                .filteredOn(message -> message.startsWith("Starting a second pod"))
                .hasSize(1);
    }

    @Test
    void aVolumeThatOnlyLooksLikeScratchSpaceStillNeedsTheFlag() {
        Sandbox sandbox = RetireTest.crowdedOntoOld(
                cluster().with(WorkloadSpec.deployment("shop", "web").emptyDir("cache")), 2);

        assertThat(catchThrowableOfType(UpshiftException.class, () -> plan(sandbox))
                        .problem()
                        .findings())
                .anyMatch(finding -> finding.blocks() && finding.rule().text().equals("empty-dir"));
    }

    /** The first node of the group is the first that the sandbox's EKS drains. */
    private static Sandbox withPrimaryOnFirstNode() {
        return IntStream.rangeClosed(1, 3)
                .mapToObj(primary -> Sandbox.of(Databases.withPostgres(
                        cluster().with(GroupSpec.named("general").nodes(3).version("1.33")), "a", 3, primary)))
                .filter(sandbox -> sandbox.fleet()
                        .nodes()
                        .get(0)
                        .name()
                        .equals(primaries(sandbox).get(0).node()))
                .findFirst()
                .orElseThrow();
    }

    private static List<Pod> primaries(Sandbox sandbox) {
        return sandbox.fleet().kube().pods().stream()
                .filter(pod -> "primary".equals(pod.labels().get("cnpg.io/instanceRole")))
                .toList();
    }

    private Trial plan(Sandbox sandbox) {
        return new Trial(
                sandbox,
                List.of(),
                ports -> Trial.planning(ports, Settings.DEFAULTS)
                        .retire("old", null)
                        .plan(),
                folder);
    }

    /**
     * Runs to the end, and notes each pod as it was when its eviction was asked for.
     *
     * @param byDesign what the monitor, which knows no operators, is expected to object to
     */
    private Trial retire(Sandbox sandbox, String... byDesign) {
        Trial trial = plan(sandbox);

        Outcome outcome = trial.applyAll(call -> {
            if (call.name().equals("evict")) {
                sandbox.fleet().kube().pods().stream()
                        .filter(pod -> call.argument(0, List.class).contains(pod.ref()))
                        .forEach(evicted::add);
            }
            return call.proceed();
        });
        assertThat(outcome.kind()).isEqualTo(Outcome.Kind.FINISHED);
        assertThat(trial.monitor.breachesAtRest()).extracting(Breach::detail).containsExactly(byDesign);
        return trial;
    }
}
