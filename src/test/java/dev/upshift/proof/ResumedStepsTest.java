package dev.upshift.proof;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Reason;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.controller.NodePool;
import dev.upshift.model.kube.Inventory;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.Workload;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.settings.Strategy;
import dev.upshift.plan.Action;
import dev.upshift.plan.ControllerChange;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;
import dev.upshift.plan.StepId;
import dev.upshift.plan.planner.draft.PlanOptions;
import dev.upshift.port.EksPort;
import dev.upshift.port.RequestToken;
import dev.upshift.proof.controller.ControllersTest;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.proof.migration.RetireTest;
import dev.upshift.proof.monitor.ActualCluster;
import dev.upshift.proof.monitor.Interceptor;
import dev.upshift.proof.offline.OfflineTest;
import dev.upshift.run.RunOptions;
import dev.upshift.run.journal.RunEvent;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.spec.AddonSpec;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.Fault;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import dev.upshift.store.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

/** The cluster changes between two runs of a plan. */
class ResumedStepsTest {

    @TempDir
    private Path folder;

    private static ClusterSpec withKarpenter() {
        return ControllersTest.cluster("1.33", ControllersTest.karpenter("1.9.2"));
    }

    private static ClusterSpec twoGroups() {
        return ClusterSpec.cluster("shop", "1.33")
                .zones(1)
                .with(GroupSpec.named("general").sizes(1, 4, 2))
                .with(GroupSpec.named("legacy").sizes(1, 4, 2))
                .with(WorkloadSpec.deployment("shop", "web").onNodegroup("legacy"));
    }

    @Test
    void driftIsNotReleasedUnderAPdbThatNeverAllowsAnEviction() {
        Sandbox sandbox = Sandbox.of(withKarpenter());
        Operator operator = new Operator(sandbox, folder);
        operator.plan("upgrade --to 1.34");
        operator.apply(5, "--until 1.34/control-plane");
        Operator.setPdb(sandbox, "apps", "0");

        assertThat(operator.apply(3, "--dry-run")).contains("budget-never-allows");
        assertThat(operator.apply(3, "")).contains("1.34/karpenter/default/release", "budget-never-allows");
        assertThat(sandbox.ports().karpenter().nodePools().get(0).budgets()).contains(NodePool.Budget.HOLD);

        Operator.setPdb(sandbox, "apps", "1");
        operator.apply(0, "");
        operator.requireServing();
    }

    @Test
    void theHoldOfASupersededPlanHasItsGateToo() {
        Sandbox sandbox = Sandbox.of(withKarpenter());
        Operator operator = new Operator(sandbox, folder);
        operator.plan("upgrade --to 1.34");
        operator.apply(5, "--until 1.34/control-plane");
        operator.plan("upgrade --to 1.34");
        Operator.setPdb(sandbox, "apps", "0");

        assertThat(operator.apply(3, "--supersede"))
                .contains("It is not safe to start step inherited/", "budget-never-allows");
        assertThat(sandbox.ports().karpenter().nodePools().get(0).budgets()).contains(NodePool.Budget.HOLD);
    }

    @Test
    void abandoningReleasesDriftWithoutAGate() {
        Sandbox sandbox = Sandbox.of(withKarpenter());
        Operator operator = new Operator(sandbox, folder);
        operator.plan("upgrade --to 1.34");
        operator.apply(5, "--until 1.34/control-plane");
        Operator.setPdb(sandbox, "apps", "0");

        operator.apply(0, "--abandon");
        operator.requireServing();
    }

    @Test
    void driftThatUpshiftMayNotHoldIsJudgedBeforeTheControlPlane() throws IOException {
        Files.writeString(folder.resolve("upshift.yaml"), "owners: [{object: NodePool/default, owner: argo-cd}]");
        Sandbox sandbox = Sandbox.of(withKarpenter());
        Operator operator = new Operator(sandbox, folder);
        assertThat(operator.plan("upgrade --to 1.34").actions(ControllerChange.SetDriftHold.class))
                .isEmpty();
        Operator.setPdb(sandbox, "apps", "0");

        assertThat(operator.apply(3, "")).contains("budget-never-allows");
        assertThat(new ActualCluster(sandbox.ports()).controlPlane()).hasToString("1.33");
    }

    @ParameterizedTest(name = "pinned to the old group: {0}")
    @ValueSource(booleans = {false, true})
    void noPodLeavesACordonedGroupOnceTheRoomForItIsGone(boolean pinned) {
        WorkloadSpec db = WorkloadSpec.deployment("shop", "db").replicas(1).rollout(Workload.Style.RECREATE);
        Sandbox sandbox = RetireTest.crowdedOntoOld(
                ClusterSpec.cluster("shop", "1.34").with(pinned ? db.onNodegroup("old") : db), 2);
        Operator operator = new Operator(sandbox, folder);
        Plan plan = operator.plan(
                "retire-nodegroup --nodegroup old --to-nodegroup new" + (pinned ? " --allow-restart shop/db" : ""));
        operator.apply(5, "--until " + first(plan, MigrationAction.SetCordon.class));
        List<Pod> before = sandbox.ports().kube().podsIn("shop");
        resize(sandbox, "new", new Nodegroup.Scaling(0, 9, 0));

        assertThat(operator.apply(3, ""))
                .contains("It is not safe to start step "
                        + first(plan, pinned ? MigrationAction.MoveWorkload.class : MigrationAction.DrainNodes.class));
        assertThat(sandbox.ports().kube().podsIn("shop")).isEqualTo(before);

        resize(sandbox, "new", new Nodegroup.Scaling(0, 9, 2));
        operator.apply(0, "");
    }

    @Test
    void aDrainThatWasKilledHalfwayHasItsGateAgain() {
        Sandbox sandbox = RetireTest.crowdedOntoOld(RetireTest.shop(), 2);
        Trial trial = retiring(sandbox);
        trial.apply(
                trial.options(RunOptions.Extent.ALL_STAGES),
                Interceptor.Call::proceed,
                () -> trial.messages(RunEvent.Type.CHANGE).stream().anyMatch(change -> change.startsWith("Excluding")));
        resize(sandbox, "new", new Nodegroup.Scaling(0, 9, 0));
        trial.events.clear();

        assertThat(PausesTest.problemOf(trial::applyAll).reason()).isEqualTo(Reason.BLOCKED);
        assertThat(trial.messages(RunEvent.Type.CHANGE)).isEmpty();
    }

    @Test
    void anOutageThatWasOnlyNotedHasItsGateAgain() {
        Trial trial =
                Trial.of(Sandbox.of(OfflineTest.shop("1.33")), "1.34", Strategy.OFFLINE, PlanOptions.NONE, folder);
        trial.apply(
                trial.options(RunOptions.Extent.ALL_STAGES),
                Interceptor.Call::proceed,
                () -> trial.sandbox.ports().lease().read().isPresent()
                        && trial.note().hasEmptiedGroups());
        Inventory.Builder inventory = new Inventory.Builder();
        inventory.add(new Inventory.HelmRelease("kube-system", "karpenter", 1, "karpenter", "1.0.0", "1.0.0"));
        trial.sandbox.fleet().setInventory(inventory.build());
        trial.events.clear();

        assertThat(PausesTest.problemOf(trial::applyAll).message())
                .contains("It is not safe to start step offline/down/general");
        assertThat(trial.world.ports().kube().nodes()).hasSize(2).noneMatch(Node::cordoned);
    }

    @Test
    void aMaximumSizeRaisedAfterAnUpdateHasSucceededIsNoSurge() {
        Sandbox sandbox = Sandbox.of(twoGroups());
        Operator operator = new Operator(sandbox, folder);
        Plan plan = operator.plan("upgrade --to 1.34");
        operator.apply(5, "--until " + first(plan, Action.RollNodegroup.class));
        resize(sandbox, "general", new Nodegroup.Scaling(1, 6, 2));

        assertThat(operator.apply(3, ""))
                .contains("Node group general has minimum size 1 and maximum size 6, but the plan expects 1 and 4");
    }

    @Test
    void aFailedUpdateIsShownAndRetriedBeforeAnotherGroupIsStarted() {
        Sandbox sandbox = Sandbox.of(twoGroups());
        Operator operator = new Operator(sandbox, folder);
        operator.plan("upgrade --to 1.34");
        operator.apply(5, "--until 1.34/control-plane");
        Operator.setPdb(sandbox, "shop", "0");
        sandbox.ports()
                .eks()
                .updateNodegroupVersion(
                        new EksPort.NodegroupVersionRequest("legacy", KubeVersion.parse("1.34"), null, null, false),
                        new RequestToken("unwatched"));
        sandbox.sleep(Duration.ofHours(2));

        assertThat(operator.apply(3, "")).contains("budget-never-allows");
        assertThat(new ActualCluster(sandbox.ports()).updates(UpdateSubject.nodegroup("general")))
                .isEmpty();

        // A blocker that may pass: the retry waits at its gate, and keeps its turn.
        Operator.setPdb(sandbox, "shop", "1");
        ObjectRef web = ObjectRef.of("Deployment", "shop", "web");
        sandbox.fleet().setCrashing(web, true);
        assertThat(operator.apply(3, "")).contains("It is not safe to start step 1.34/nodegroup/legacy");
        assertThat(new ActualCluster(sandbox.ports()).updates(UpdateSubject.nodegroup("general")))
                .isEmpty();

        sandbox.fleet().setCrashing(web, false);
        assertThat(operator.apply(0, ""))
                .containsSubsequence("PodEvictionFailure", "node group legacy to 1.34", "node group general to 1.34");
    }

    @Test
    void settingsAreComparedWithTheFileWhenTheBackupSecretIsGone() {
        Sandbox first = Sandbox.of(twoGroups()
                .with(AddonSpec.managed(DefaultAddon.COREDNS)
                        .setting("corefile", ".:53 {\n  ready\n  forward . 10.0.0.2\n}\n")));
        Operator operator = new Operator(first, folder);
        Step update = operator.plan("upgrade --to 1.34")
                .step(new StepId("1.34/addon/coredns"))
                .orElseThrow();
        operator.apply(5, "--until " + update.needs().get(0));
        first.faults().add(Fault.ADDON_CONFLICT);
        operator.apply(1, "--until " + update.id());
        first.ports()
                .eks()
                .updateAddon(
                        new EksPort.AddonRequest(
                                "coredns",
                                ((Action.UpdateAddon) update.action()).to(),
                                EksPort.Conflicts.OVERWRITE,
                                null,
                                null),
                        new RequestToken("by-hand"));
        first.sleep(Duration.ofMinutes(20));
        ObjectNode state = Json.MAPPER.valueToTree(first.save());
        state.withObject("/kubernetes/backups").removeAll();
        Sandbox withoutSecrets = Sandbox.of(Json.MAPPER.treeToValue(state, Sandbox.State.class));

        assertThat(new Operator(withoutSecrets, folder).apply(1, "")).contains("addon-setting-lost", "corefile");
    }

    private Trial retiring(Sandbox sandbox) {
        return new Trial(
                sandbox,
                List.of(),
                ports -> Trial.planning(ports, Settings.DEFAULTS)
                        .retire("old", null)
                        .plan(),
                folder);
    }

    private static StepId first(Plan plan, Class<?> action) {
        return plan.steps().stream()
                .filter(step -> action.isInstance(step.action()))
                .findFirst()
                .orElseThrow()
                .id();
    }

    private static void resize(Sandbox sandbox, String group, Nodegroup.Scaling sizes) {
        sandbox.ports().eks().scaleNodegroup(group, sizes, new RequestToken(group + sizes));
        sandbox.sleep(Duration.ofMinutes(20));
    }
}
