package dev.upshift.kube;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.kube.Canary;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.CronJob;
import dev.upshift.model.kube.Image;
import dev.upshift.model.kube.Label;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.PlacementPatch;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.Taint;
import dev.upshift.model.kube.Workload;
import dev.upshift.port.PortException;
import dev.upshift.sandbox.fleet.Extras;
import dev.upshift.sandbox.spec.BudgetSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** The part of the contract on which moving workloads, and steering them to a canary, rests. It shares the cluster of the rest. */
abstract class WorkloadContract extends KubeContract {
    private static final PlacementPatch LEAVE_FARGATE =
            new PlacementPatch(PlacementPatch.Platform.EC2, null, Label.ofNodegroup("base"));

    @Test
    void anEditTakesPodsOffFargateAndItsOppositeLeavesNoTrace() {
        ObjectRef web = ObjectRef.of("Deployment", "server-move", "web");
        deploy(cluster().with(WorkloadSpec.deployment("server-move", "web").replicas(1)));
        Workload before = kube.workload(web).orElseThrow();
        assertThat(computeOf(web)).containsExactly(Compute.FARGATE);

        kube.setPlacement(web, LEAVE_FARGATE);
        await("the pods to be on EC2", () -> computeOf(web).equals(Set.of(Compute.MANAGED)));
        assertThat(kube.workload(web).orElseThrow().leftFargate()).isEqualTo(LEAVE_FARGATE);
        assertThat(pods(web)).extracting(Pod::node).containsOnly("base");

        kube.setPlacement(web, LEAVE_FARGATE.opposite());
        await("the pods to be back", () -> computeOf(web).equals(Set.of(Compute.FARGATE)));
        await("the old template", () -> kube.workload(web).orElseThrow().equals(before));

        // Another case counts the Fargate nodes.
        String node = pods(web).get(0).node();
        kube.scale(web, 0);
        await("its node to go", () -> fleet.node(node).isEmpty());
    }

    @Test
    void aCronJobIsEditedBetweenItsRuns() {
        CronJob report = WorkloadSpec.deployment("nightly", "report").asCronJob();
        deploy(cluster().with(Extras.NONE.with(List.of(report))));

        kube.setPlacement(report.ref(), LEAVE_FARGATE);
        assertThat(kube.cronJobs())
                .singleElement()
                .matches(job -> LEAVE_FARGATE.holdsFor(job.template()) && LEAVE_FARGATE.equals(job.leftFargate()));

        kube.setPlacement(report.ref(), LEAVE_FARGATE.opposite());
        assertThat(kube.cronJobs()).containsExactly(report);
    }

    @Test
    void whatIsMissingCannotBeEdited() {
        ObjectRef deployment = ObjectRef.of("Deployment", "default", "missing");
        ObjectRef cronJob = ObjectKind.CRON_JOB.named("default", "missing");

        assertFails(PortException.Kind.NOT_FOUND, () -> kube.setPlacement(deployment, LEAVE_FARGATE));
        assertFails(PortException.Kind.NOT_FOUND, () -> kube.setPlacement(cronJob, LEAVE_FARGATE));
        assertFails(PortException.Kind.NOT_FOUND, () -> kube.setRolloutStrategy(deployment, Workload.Pace.SURGE_FIRST));
    }

    @Test
    void aChangeOfPaceReplacesNoPod() {
        ObjectRef web = ObjectRef.of("Deployment", "pace", "web");
        deploy(cluster().with(WorkloadSpec.deployment("pace", "web").onNodegroup("base")));
        Workload.Pace own = kube.workload(web).orElseThrow().pace();
        Set<String> names = podNames(web);

        for (Workload.Pace pace : List.of(Workload.Pace.SURGE_FIRST, own)) {
            kube.setRolloutStrategy(web, pace);
            awaitRollout(web);

            assertThat(kube.workload(web).orElseThrow().pace()).isEqualTo(pace);
            assertThat(podNames(web)).isEqualTo(names);
        }
    }

    @Test
    void anEvictionNamesItsBudgetAndTakesThePodOutOfItsService() {
        ObjectRef web = ObjectRef.of("Deployment", "evict", "web");
        ObjectRef service = ObjectRef.of("Service", "evict", "web");
        fleet.join(node("evict", "evict"));
        deploy(cluster()
                .with(WorkloadSpec.deployment("evict", "web").onNodegroup("evict"))
                .with(BudgetSpec.named("evict", "web").minAvailable("1"))
                .loadBalancer("evict", "web", "evict.elb.example"));
        await("the budget's status", () -> budget("evict").disruptionsAllowed() == 1);
        await("both endpoints", () -> kube.readyEndpoints(service).keySet().equals(podNames(web)));
        ObjectRef first = pods(web).get(0).ref();
        ObjectRef second = pods(web).get(1).ref();
        fleet.cordon("evict");

        Map<ObjectRef, String> refused = kube.evict(List.of(first, second, ObjectRef.of("Pod", "evict", "gone")));

        assertThat(refused).containsOnlyKeys(second);
        assertThat(refused.get(second)).contains("web");
        await("one endpoint", () -> kube.readyEndpoints(service).keySet().equals(Set.of(second.name())));
    }

    @Test
    void aPodUnderTwoBudgetsIsRefusedWithoutAFailure() {
        deploy(cluster()
                .with(WorkloadSpec.deployment("twice", "web").onNodegroup("base"))
                .with(BudgetSpec.named("twice", "web").minAvailable("1"))
                .with(BudgetSpec.named("twice", "again")
                        .selecting(Map.of("app", "web"))
                        .minAvailable("1")));
        ObjectRef pod = kube.podsIn("twice").get(0).ref();

        assertThat(kube.evict(List.of(pod)).get(pod)).contains("more than one");
    }

    @Test
    void onlyACanaryIsDeletedAsOne() {
        ObjectRef web = ObjectRef.of("Deployment", "canary", "web");
        deploy(cluster().with(WorkloadSpec.deployment("canary", "web").onNodegroup("base")));
        Canary canary = new Canary(
                "canary",
                "bird",
                new Image("registry.example/pause:3.10"),
                2,
                Map.of(),
                Map.of(Node.NODEGROUP_LABEL, "base"),
                List.of(),
                null);

        kube.createCanary(canary);
        awaitRollout(canary.ref());
        assertThat(pods(canary.ref())).hasSize(2).allMatch(pod -> pod.ready() && "base".equals(pod.node()));
        assertFails(PortException.Kind.CONFLICT, () -> kube.createCanary(canary));

        List.of(canary.ref(), canary.ref(), web).forEach(kube::deleteCanary);

        await("its pods to go", () -> pods(canary.ref()).isEmpty());
        assertThat(kube.workload(canary.ref())).isEmpty();
        assertThat(kube.workload(web)).isPresent();
    }

    @Test
    void relabellingTouchesOnlyTheLabelsThatItNames() {
        Node node = node("labelled", "labelled");
        fleet.join(node);

        kube.relabel("labelled", Map.of("example.com/a", "1", "example.com/b", ""), List.of());
        kube.relabel("labelled", Map.of(), List.of("example.com/a", "example.com/never"));
        kube.relabel("gone", Map.of("example.com/a", "1"), List.of());

        assertThat(fleet.node("labelled").orElseThrow().labels())
                .containsAllEntriesOf(node.labels())
                .containsEntry("example.com/b", "")
                .doesNotContainKey("example.com/a");
    }

    private Set<String> podNames(ObjectRef workload) {
        return pods(workload).stream().map(Pod::name).collect(Collectors.toSet());
    }

    private Set<Compute> computeOf(ObjectRef workload) {
        List<String> hosts = pods(workload).stream().map(Pod::node).toList();
        return kube.nodes().stream()
                .filter(node -> hosts.contains(node.name()))
                .map(Node::compute)
                .collect(Collectors.toSet());
    }

    @Test
    void aCanarysMarkAndTaintComeAndGoAndLeaveOtherTaintsAlone() {
        Taint dedicated = new Taint("dedicated", "marks", Taint.Effect.NO_SCHEDULE);
        fleet.join(node("marked", "marks").withTaints(List.of(dedicated)));
        await("the node to be Ready", () -> taintsOf("marked").equals(List.of(dedicated)));
        for (boolean present : List.of(true, true, false, false)) {
            kube.setCanaryMark("marked", present);
            kube.setCanaryMark("gone", present);
            kube.setTaint(List.of("gone", "marked"), Taint.NOT_CANARY, present);
            assertThat(taintsOf("marked"))
                    .isEqualTo(present ? List.of(dedicated, Taint.NOT_CANARY) : List.of(dedicated));
            assertThat(kube.nodes())
                    .filteredOn(node -> node.label(Node.CANARY_MARK).isPresent())
                    .extracting(Node::name)
                    .isEqualTo(present ? List.of("marked") : List.of());
        }
    }

    @Test
    void podsAvoidANodeForAsLongAsItHasTheCanarysTaint() {
        ObjectRef web = ObjectRef.of("Deployment", "steer", "web");
        List<String> nodes = List.of("steer-new", "steer-old");
        nodes.forEach(name -> fleet.join(node(name, "steer")));
        await(
                "the nodes to be Ready",
                () -> nodes.stream().allMatch(name -> taintsOf(name).isEmpty()));
        kube.setTaint(List.of("steer-old"), Taint.NOT_CANARY, true);
        deploy(cluster()
                .with(WorkloadSpec.deployment("steer", "web")
                        .onNodegroup("steer")
                        .replicas(6)));
        assertThat(pods(web)).extracting(Pod::node).containsOnly("steer-new");

        kube.setTaint(List.of("steer-old"), Taint.NOT_CANARY, false);
        kube.scale(web, 9);
        await("a pod on the other node", () -> pods(web).stream().anyMatch(pod -> "steer-old".equals(pod.node())));
    }

    private List<Taint> taintsOf(String name) {
        return kube.nodes().stream()
                .filter(node -> node.name().equals(name))
                .findFirst()
                .orElseThrow()
                .taints();
    }
}
