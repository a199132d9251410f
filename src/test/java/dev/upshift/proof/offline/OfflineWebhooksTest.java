package dev.upshift.proof.offline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.kube.Interception;
import dev.upshift.model.kube.Interception.Write;
import dev.upshift.model.kube.Inventory;
import dev.upshift.model.kube.LabelSelector;
import dev.upshift.plan.Action;
import dev.upshift.proof.Operator;
import dev.upshift.proof.controller.ControllersTest;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.Fault;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** No webhook and no add-on keeps a cluster from coming back from zero nodes. */
class OfflineWebhooksTest {
    private static final String UPGRADE = "upgrade --to 1.34 --strategy offline";
    private static final LabelSelector ALL = new LabelSelector(List.of());

    @TempDir
    private Path folder;

    private static Sandbox withKarpenter() {
        return Sandbox.of(ControllersTest.cluster("1.33", ControllersTest.karpenter("1.9.2")));
    }

    /** Its pods can run only on Karpenter's nodes. */
    private static void install(Sandbox sandbox, Interception asked) {
        Inventory.Builder inventory = new Inventory.Builder();
        inventory.add(new Inventory.Webhook(
                        ObjectRef.of("ValidatingWebhookConfiguration", "policy"),
                        "policy.example",
                        "apps",
                        LabelSelector.of(Map.of("app", "web")),
                        false,
                        false,
                        /* optIn= */ false,
                        /* intercepts= */ null)
                .intercepting(asked));
        sandbox.fleet().setInventory(inventory.build());
    }

    private static Interception everywhere(Write write) {
        return new Interception(List.of(write), true, ALL, ALL);
    }

    @ParameterizedTest
    @EnumSource(Write.class)
    void aWebhookOnKarpentersNodesFailsOpenUntilTheyAreBack(Write write) {
        Sandbox sandbox = withKarpenter();
        install(sandbox, everywhere(write));
        Operator operator = new Operator(sandbox, folder);

        assertThat(operator.plan(UPGRADE).steps())
                .extracting(step -> step.id().text())
                .containsSubsequence(
                        "offline/relax/validating/policy/policy.example",
                        "offline/down/karpenter/default",
                        "offline/up/karpenter/default",
                        "offline/enforce/validating/policy/policy.example");
        operator.apply(0, "");
        operator.requireServing();
    }

    @Test
    void abandoningStartsKarpenterBeforeItWaitsForTheWebhook() {
        Sandbox sandbox = withKarpenter();
        install(sandbox, everywhere(Write.BACKUP_SECRET));
        Operator operator = new Operator(sandbox, folder);
        operator.plan(UPGRADE);
        operator.apply(5, "--until offline/1.34/control-plane");

        operator.apply(0, "--abandon");
        operator.requireServing();
    }

    @Test
    void anAddonUpdateThatFailsKeepsNoWorkloadDown() {
        Sandbox sandbox = withKarpenter();
        Operator operator = new Operator(sandbox, folder);
        operator.plan(UPGRADE);
        operator.apply(5, "--until offline/1.34/control-plane");
        sandbox.faults().add(Fault.ADDON_CONFLICT);

        assertThat(operator.apply(1, "")).contains("ConfigurationConflict");
        operator.requireServing();
    }

    @Test
    void aWebhookInstalledAfterPlanningStopsTheRunBeforeAnythingIsDown() {
        Sandbox sandbox = withKarpenter();
        Operator operator = new Operator(sandbox, folder);
        operator.plan(UPGRADE);
        install(sandbox, everywhere(Write.BACKUP_SECRET));

        assertThat(operator.apply(3, "")).contains("webhook-blocks-outage", "policy.example");
        operator.requireServing();

        operator.plan(UPGRADE);
        operator.apply(0, "--supersede");
    }

    static Stream<Arguments> selectors() {
        LabelSelector optedIn = LabelSelector.of(Map.of("injection", "enabled"));
        LabelSelector upshifts = LabelSelector.of(Map.of("app.kubernetes.io/managed-by", "upshift"));
        LabelSelector scaling = LabelSelector.of(Map.of("kubernetes.io/metadata.name", "scaling"));
        return Stream.of(
                Arguments.of(Write.BACKUP_SECRET, false, optedIn, ALL, false),
                Arguments.of(Write.BACKUP_SECRET, true, ALL, optedIn, false),
                Arguments.of(Write.BACKUP_SECRET, true, ALL, upshifts, true),
                Arguments.of(Write.POD_DELETION, false, optedIn, ALL, true),
                Arguments.of(Write.AUTOSCALER_START, false, optedIn, ALL, false),
                Arguments.of(Write.AUTOSCALER_START, false, scaling, ALL, true),
                Arguments.of(Write.NODE_POOL, true, ALL, ALL, false));
    }

    @ParameterizedTest
    @MethodSource("selectors")
    void onlyAWebhookThatSelectsTheWriteFailsOpen(
            Write write, boolean kubeSystem, LabelSelector namespaces, LabelSelector objects, boolean failsOpen) {
        Sandbox sandbox = Sandbox.of(ClusterSpec.cluster("shop", "1.33")
                .with(GroupSpec.named("general"))
                .with(WorkloadSpec.deployment("apps", "web"))
                .with(WorkloadSpec.deployment("scaling", "autoscaler")
                        .image("registry.example/autoscaling/cluster-autoscaler:latest")));
        install(sandbox, new Interception(List.of(write), kubeSystem, namespaces, objects));

        assertThat(new Operator(sandbox, folder).plan(UPGRADE).actions(Action.SetFailurePolicy.class))
                .hasSize(failsOpen ? 2 : 0);
    }
}
