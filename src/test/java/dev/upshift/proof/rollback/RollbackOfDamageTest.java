package dev.upshift.proof.rollback;

import static dev.upshift.proof.RollbackScene.RECOVERED;
import static dev.upshift.proof.RollbackScene.WEB;
import static dev.upshift.proof.RollbackScene.shop;
import static dev.upshift.proof.RollbackScene.shopWithPdb;
import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.aws.Status;
import dev.upshift.model.aws.UpdateConfig;
import dev.upshift.model.kube.Inventory;
import dev.upshift.model.kube.LabelSelector;
import dev.upshift.model.settings.Settings;
import dev.upshift.plan.Action;
import dev.upshift.plan.Consent;
import dev.upshift.plan.Plan;
import dev.upshift.plan.validate.PlanValidator;
import dev.upshift.plan.validate.Violation;
import dev.upshift.port.EksPort;
import dev.upshift.proof.RollbackScene;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.proof.monitor.Interceptor;
import dev.upshift.proof.monitor.KillSwitch;
import dev.upshift.proof.window.Ending;
import dev.upshift.sandbox.spec.BudgetSpec;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.Fault;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import dev.upshift.store.Json;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

/** The damage that an upgrade did must neither block its rollback nor outlast it. */
class RollbackOfDamageTest {
    private static final Consent FORCE = new Consent(Consent.Kind.FORCE_NODEGROUP, "general");

    @TempDir
    private Path folder;

    @Test
    void crashingPodsDoNotBlockIt() {
        RollbackScene scene = new RollbackScene(shop(), folder);
        scene.crashWebOnNewNodes();
        scene.upgrade(3);

        scene.run(0, "check --rollback --sandbox BOX");
        scene.planRollback(0);

        assertThat(scene.applyRollback(0)).contains(RECOVERED);
    }

    @Test
    void podsThatBeginToCrashAfterPlanningDoNotBlockIt() {
        RollbackScene scene = new RollbackScene(shop(), folder);
        scene.upgrade(0);
        scene.planRollback(0);

        scene.crashWebOnNewNodes();
        scene.interceptor.around(scene.sandbox.ports()).clock().sleep(Duration.ofMinutes(10));

        assertThat(scene.applyRollback(0)).contains("web has 0 of 3 pods ready", RECOVERED);
    }

    @Test
    void aPdbThatCrashingPodsHoldTakesTheFlagThatTheMessageNames() {
        RollbackScene scene = new RollbackScene(shopWithPdb(), folder);
        scene.crashWebOnNewNodes();
        assertThat(scene.upgrade(1)).contains("PodEvictionFailure");

        assertThat(scene.run(0, "check --rollback --sandbox BOX")).contains("--force-nodegroup general");
        assertThat(scene.planRollback(3)).contains("crashing-pod-holds-budget", "--force-nodegroup general");
        scene.planRollback(0, FORCE);

        assertThat(scene.applyRollback(0)).contains(RECOVERED);
        assertThat(scene.cordoned()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"false, 0", "true, 3"})
    void aCrashingWebhookBlocksOnlyIfItWouldRefuseItsOwnPods(boolean guardsItself, int exit) {
        RollbackScene scene = new RollbackScene(shop(), folder);
        scene.crashWebOnNewNodes();
        scene.upgrade(3);
        Inventory.Builder inventory = new Inventory.Builder();
        inventory.add(new Inventory.Webhook(
                ObjectRef.of("ValidatingWebhookConfiguration", "policy"),
                "pods.policy.example",
                "shop",
                LabelSelector.of(Map.of("app", "web")),
                true,
                guardsItself,
                /* optIn= */ false,
                /* intercepts= */ null));
        scene.sandbox.fleet().setInventory(inventory.build());

        assertThat(scene.planRollback(0)).contains("webhook-unavailable", "set its failurePolicy to Ignore");
        scene.applyRollback(exit);
    }

    @Test
    void kubeProxyGoesBackFirstAlthoughEksStillReportsItsOldVersion() {
        RollbackScene scene = withFailedUpdateOf("kube-proxy");
        assertThat(scene.world.addons().get("kube-proxy").minor()).isEqualTo(35);

        scene.run(0, "check --rollback --sandbox BOX");
        scene.planRollback(0);

        assertThat(scene.run(0, "show BACK")).contains("rollback/addon/kube-proxy");
        assertThat(scene.applyRollback(0)).contains(RECOVERED);
    }

    @Test
    void anotherFailedAddonIsRepaired() {
        RollbackScene scene = withFailedUpdateOf("coredns");

        scene.planRollback(0);
        scene.applyRollback(0);

        assertThat(scene.sandbox.ports().eks().addon("coredns").orElseThrow().status())
                .isEqualTo(Status.ACTIVE);
    }

    @Test
    void theControlPlaneStaysWhileKubeProxyCannotGoBack() {
        RollbackScene scene = withFailedUpdateOf("kube-proxy");
        scene.planRollback(0);
        scene.sandbox.faults().add(Fault.ADDON_CONFLICT);

        assertThat(scene.applyRollback(1)).contains("rollback/addon/kube-proxy");
        assertThat(scene.world.controlPlane()).hasToString("1.36");

        scene.sandbox.faults().clear();
        scene.applyRollback(0);
    }

    @Test
    void theValidatorRefusesARollbackThatLeavesKubeProxyPodsAhead() {
        RollbackScene scene = withFailedUpdateOf("kube-proxy");
        Plan plan = Trial.planning(scene.sandbox.ports(), Settings.DEFAULTS)
                .rollback(null)
                .plan();
        ObjectNode tree = Json.MAPPER.valueToTree(plan);
        // The step that installs kube-proxy again loses its effect.
        tree.findParents("action").stream()
                .filter(step -> step.path("id").asString().equals("rollback/addon/kube-proxy"))
                .forEach(step -> ((ObjectNode) step)
                        .set("action", Json.MAPPER.valueToTree(new Action.EnableExtendedSupport(plan.to()))));
        Plan without = Json.MAPPER.treeToValue(tree, Plan.class);

        assertThat(PlanValidator.violations(without))
                .extracting(Violation::message)
                .anyMatch(message -> message.contains("pods that run nothing newer than 1.35"));
    }

    @Test
    void liftsTheCordonsOfAFailedUpdateButNotTheUsersOwn() {
        RollbackScene scene = new RollbackScene(shopWithPdb(), folder);
        List<String> usersOwn = List.of(scene.nodes().get(2).name());
        usersOwn.forEach(scene.sandbox.fleet()::cordon);
        halfUpdate(scene);
        assertThat(scene.cordoned()).hasSizeGreaterThan(1).containsAll(usersOwn);

        assertThat(scene.planRollback(0)).contains("rollback-cordons");
        List<List<String>> cordonedAtUpdate = new ArrayList<>();
        scene.interceptor = call -> {
            if (call.name().equals("updateNodegroupVersion")) {
                cordonedAtUpdate.add(scene.cordoned());
            }
            return call.proceed();
        };

        scene.applyRollback(0);

        assertThat(cordonedAtUpdate).containsExactly(usersOwn);
    }

    @ParameterizedTest
    @ValueSource(strings = {"relabel", "uncordon"})
    void aRunThatIsKilledWhileItLiftsCordonsIsResumed(String change) {
        RollbackScene scene = new RollbackScene(shopWithPdb(), folder);
        halfUpdate(scene);
        scene.planRollback(0);
        scene.interceptor = call -> {
            Object result = call.proceed();
            if (call.name().equals(change)) {
                throw new KillSwitch.Killed();
            }
            return result;
        };
        scene.applyRollback(Ending.KILLED);

        scene.interceptor = Interceptor.Call::proceed;
        scene.applyRollback(0);

        assertThat(scene.cordoned()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"NO_CAPACITY", "QUOTA_REACHED", "NODE_NEVER_JOINS", "ADDON_CONFLICT"})
    void worksAfterAnUpgradeThatFailedOn(Fault fault) {
        RollbackScene scene = new RollbackScene(shopWithPdb(), folder);
        scene.interceptor = call -> {
            if (call.name().equals("updateClusterVersion")) {
                scene.sandbox.faults().add(fault);
            }
            return call.proceed();
        };
        scene.upgrade(1);
        scene.interceptor = Interceptor.Call::proceed;
        scene.sandbox.faults().clear();

        scene.planRollback(0);

        assertThat(scene.applyRollback(0)).contains(RECOVERED);
    }

    @Test
    void liftsCordonsBeforeAnAddonNeedsTheNodesEvenIfNoNodeGoesBack() {
        UpdateConfig minimal = new UpdateConfig(1, null, UpdateConfig.Strategy.MINIMAL);
        RollbackScene scene = new RollbackScene(
                ClusterSpec.cluster("shop", "1.35")
                        .zones(2)
                        .with(GroupSpec.named("general").zones(1).nodes(3).updateConfig(minimal))
                        .with(WorkloadSpec.deployment("shop", "web").replicas(3).onePer("kubernetes.io/hostname"))
                        .with(BudgetSpec.named("shop", "web")),
                folder);
        scene.interceptor = call -> {
            if (call.name().equals("updateNodegroupVersion")) {
                scene.sandbox.fleet().setCrashing(WEB, true);
            }
            return call.proceed();
        };
        scene.upgrade(1);
        scene.interceptor = Interceptor.Call::proceed;
        scene.crash(WEB, false);
        assertThat(scene.cordoned()).hasSameSizeAs(scene.nodes());

        scene.planRollback(0);

        assertThat(scene.applyRollback(0))
                .contains("rollback/addon/coredns", RECOVERED)
                .doesNotContain("rollback/nodegroup");
        assertThat(scene.cordoned()).isEmpty();
    }

    private RollbackScene withFailedUpdateOf(String addon) {
        RollbackScene scene = new RollbackScene(shop(), folder);
        scene.interceptor = call -> {
            if (call.name().equals("updateAddon")
                    && scene.world.controlPlane().minor() == 36
                    && call.argument(0, EksPort.AddonRequest.class).addon().equals(addon)) {
                scene.sandbox.faults().add(Fault.ADDON_FAILS_MIDWAY);
            }
            return call.proceed();
        };
        assertThat(scene.upgrade(1)).contains(addon);
        scene.sandbox.faults().clear();
        scene.interceptor = Interceptor.Call::proceed;
        scene.sandbox.sleep(Duration.ofHours(1));
        return scene;
    }

    /** Leaves old and new nodes in the group, and a healthy application. */
    private static void halfUpdate(RollbackScene scene) {
        scene.crashWebOnNewNodes();
        assertThat(scene.upgrade(1)).contains("PodEvictionFailure");
        scene.interceptor = Interceptor.Call::proceed;
        scene.crash(WEB, false);
        assertThat(scene.cordoned()).isNotEmpty();
    }
}
