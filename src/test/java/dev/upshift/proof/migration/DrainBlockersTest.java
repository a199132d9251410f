package dev.upshift.proof.migration;

import static dev.upshift.proof.fixture.Refusal.blockersOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.PodSpec;
import dev.upshift.model.settings.Settings;
import dev.upshift.proof.Operator;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.proof.monitor.Interceptor;
import dev.upshift.run.Outcome;
import dev.upshift.run.journal.RunEvent;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.fleet.Extras;
import dev.upshift.sandbox.spec.Blueprint;
import dev.upshift.sandbox.spec.BudgetSpec;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The blockers that stop a node group's retirement while it runs, and the nearest cases that they let through. */
class DrainBlockersTest {
    private static final ObjectRef WEB = ObjectRef.of("Deployment", "shop", "web");
    private static final int BRIEFLY = 3;

    @TempDir
    private Path folder;

    private final Sandbox sandbox = RetireTest.crowdedOntoOld(
            shop().with(WorkloadSpec.deployment("shop", "web").replicas(2)).with(BudgetSpec.named("shop", "web")), 2);

    @Test
    void emptyDirDataThatCameAfterPlanningStopsTheDrain() {
        Trial trial = retiring(sandbox);
        // A node selector would make the pod fit nowhere else, which is another blocker.
        List<String> others = sandbox.ports().kube().nodes().stream()
                .filter(node -> node.isIn("new"))
                .map(Node::name)
                .toList();
        sandbox.ports().kube().cordon(others, "someone");
        deploy(WorkloadSpec.deployment("shop", "late").emptyDir("uploads"));
        sandbox.ports().kube().uncordon(others);

        assertThat(blockersOf(trial::applyAll))
                .extracting(finding -> finding.rule().text(), Finding::object)
                .containsOnly(tuple("empty-dir", ObjectRef.of("Deployment", "shop", "late")));
        assertThat(trial.monitor.breaches()).isEmpty();
    }

    @Test
    void emptyDirDataOnAnotherNodeGroupDoesNot() {
        Trial trial = retiring(sandbox);
        deploy(WorkloadSpec.deployment("shop", "late").emptyDir("uploads").onNodegroup("new"));

        assertThat(trial.applyAll().kind()).isEqualTo(Outcome.Kind.FINISHED);
    }

    @Test
    void aBarePodOnAnotherNodeGroupDoesNotStopTheDrain() {
        Trial trial = retiring(sandbox);
        deploy(WorkloadSpec.barePod("shop", "late").onNodegroup("new"));

        assertThat(trial.applyAll().kind()).isEqualTo(Outcome.Kind.FINISHED);
        assertThat(sandbox.ports().kube().podsIn("shop")).extracting(Pod::name).contains("late");
    }

    @Test
    void aPdbThatRefusesEveryEvictionStopsTheDrain() {
        Trial trial = retiring(sandbox);

        assertThat(blockersOf(() -> trial.applyAll(refusingEvictions(Integer.MAX_VALUE))))
                .extracting(
                        finding -> finding.rule().text(),
                        finding -> finding.object().path())
                .containsOnly(tuple("eviction-blocked", "shop/web"));
    }

    @Test
    void aPdbThatRefusesOnlyForAWhileIsWaitedFor() {
        Trial trial = retiring(sandbox);

        assertThat(trial.applyAll(refusingEvictions(BRIEFLY)).kind()).isEqualTo(Outcome.Kind.FINISHED);
        assertThat(trial.messages(RunEvent.Type.PROGRESS)).anyMatch(message -> message.contains("cannot be evicted"));
    }

    @Test
    void aFinalizerThatNeverLetsGoStopsTheDrain() {
        Trial trial = retiring(sandbox);

        assertThat(blockersOf(() -> trial.applyAll(withPodHeldFor(Duration.ofDays(1)))))
                .extracting(finding -> finding.rule().text(), Finding::object)
                .containsExactly(tuple("pod-held-by-finalizer", ObjectRef.of("Pod", "shop", "held")));
    }

    @Test
    void aFinalizerThatIsOnlySlowIsWaitedFor() {
        Trial trial = retiring(sandbox);

        assertThat(trial.applyAll(withPodHeldFor(Duration.ofMinutes(10))).kind())
                .isEqualTo(Outcome.Kind.FINISHED);
        assertThat(trial.messages(RunEvent.Type.PROGRESS)).anyMatch(message -> message.contains("a finalizer"));
    }

    @Test
    void aRoleThatWasMappedAfterPlanningStopsTheDeletion() {
        Trial trial = retiringWithLateMappingOf(Blueprint.NODE_ROLE);

        assertThat(blockersOf(trial::applyAll))
                .extracting(finding -> finding.rule().text())
                .containsExactly("node-role-shared");
        assertThat(trial.world.groups()).extracting(Nodegroup::name).contains("old");
    }

    @Test
    void theMappingOfAnotherRoleDoesNot() {
        Trial trial = retiringWithLateMappingOf("arn:aws:iam::111122223333:role/admin");

        assertThat(trial.applyAll().kind()).isEqualTo(Outcome.Kind.FINISHED);
    }

    /** The self-managed node has the same role as the old node group, and the new node group has another. */
    private Trial retiringWithLateMappingOf(String role) {
        Trial trial = retiring(Sandbox.of(shop().selfManagedNodes(1, "1.34")
                .with(GroupSpec.named("old"))
                .with(GroupSpec.named("new").role("arn:aws:iam::111122223333:role/other"))));
        trial.sandbox
                .fleet()
                .deploy(shop().with(new Extras(List.of(), List.of(), false, List.of(role), List.of()))
                        .build()
                        .contents());
        return trial;
    }

    /** Tightens the PDB only once the gate has passed. */
    private Interceptor refusingEvictions(int times) {
        AtomicInteger evictions = new AtomicInteger();
        return call -> {
            if (call.name().equals("evict")) {
                Operator.setPdb(sandbox, "shop", evictions.incrementAndGet() <= times ? "0" : "1");
            }
            return call.proceed();
        };
    }

    /** The sandbox has no finalizers, so this adds a pod to what the run reads. */
    private Interceptor withPodHeldFor(Duration time) {
        Instant end = sandbox.now().plus(time);
        Pod pod = sandbox.ports().kube().podsIn("shop").get(0);
        Pod held = new Pod(
                "shop",
                "held",
                Map.of(),
                WEB,
                pod.node(),
                Pod.Phase.RUNNING,
                false,
                true,
                null,
                pod.spec().withPlacement(List.of(), List.of(PodSpec.Mark.HELD_BY_FINALIZER)),
                0);
        return call -> call.name().equals("pods") && sandbox.now().isBefore(end)
                ? Stream.concat(sandbox.ports().kube().pods().stream(), Stream.of(held))
                        .toList()
                : call.proceed();
    }

    private void deploy(WorkloadSpec workload) {
        sandbox.fleet().deploy(shop().with(workload).build().contents());
        sandbox.sleep(Duration.ofMinutes(5));
    }

    private Trial retiring(Sandbox cluster) {
        return new Trial(
                cluster,
                List.of(),
                ports -> Trial.planning(ports, Settings.DEFAULTS)
                        .retire("old", null)
                        .plan(),
                folder);
    }

    private static ClusterSpec shop() {
        return ClusterSpec.cluster("shop", "1.34");
    }
}
