package dev.upshift.proof.offline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.Status;
import dev.upshift.model.kube.Inventory;
import dev.upshift.model.kube.LabelSelector;
import dev.upshift.model.kube.Node;
import dev.upshift.model.settings.Strategy;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;
import dev.upshift.plan.StepId;
import dev.upshift.plan.planner.draft.PlanOptions;
import dev.upshift.plan.validate.PlanValidator;
import dev.upshift.plan.validate.Violation;
import dev.upshift.port.EksPort;
import dev.upshift.port.LeasePort;
import dev.upshift.port.RequestToken;
import dev.upshift.proof.PausesTest;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.proof.monitor.Breach;
import dev.upshift.proof.monitor.Interceptor;
import dev.upshift.run.Outcome;
import dev.upshift.run.RunOptions;
import dev.upshift.run.journal.RunEvent;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.spec.BudgetSpec;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.Fault;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import dev.upshift.store.Json;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

public class OfflineTest {
    private static final ObjectRef CONFIGURATION = ObjectRef.of("ValidatingWebhookConfiguration", "policy");
    private static final ObjectRef AUTOSCALER = ObjectRef.of("Deployment", "kube-system", "autoscaler");
    private static final String AUTOSCALER_IMAGE = "registry.example/autoscaling/cluster-autoscaler:latest";

    @TempDir
    private Path folder;

    public static ClusterSpec shop(String version) {
        return ClusterSpec.cluster("shop", version)
                .with(GroupSpec.named("general").zones(1).sizes(1, 4, 2).launchTemplate())
                .with(GroupSpec.named("spare").zones(1).sizes(0, 2, 0))
                .with(WorkloadSpec.deployment("shop", "web").replicas(2))
                .with(BudgetSpec.named("shop", "web").minAvailable("2"))
                .with(WorkloadSpec.deployment("kube-system", "autoscaler")
                        .replicas(1)
                        .image(AUTOSCALER_IMAGE));
    }

    /** With a webhook that fails closed, served by the shop's own pods. */
    public static Sandbox guarded(ClusterSpec spec) {
        Sandbox sandbox = Sandbox.of(spec);
        Inventory.Builder inventory = new Inventory.Builder();
        LabelSelector web = sandbox.ports()
                .kube()
                .workload(ObjectRef.of("Deployment", "shop", "web"))
                .orElseThrow()
                .selector();
        inventory.add(new Inventory.Webhook(
                CONFIGURATION,
                "pods.policy.example",
                "shop",
                web,
                true,
                true,
                /* optIn= */ false,
                /* intercepts= */ null));
        sandbox.fleet().setInventory(inventory.build());
        return sandbox;
    }

    @Test
    void goesThroughFourVersionsWithStopsForTheAddonsAndPutsEverythingBack() {
        Trial trial = offline(guarded(shop("1.32")), "1.36");
        trial.finish();

        assertThat(trial.monitor.breachesAtRest()).isEmpty();
        assertThat(trial.world.groups())
                .extracting(Nodegroup::scaling)
                .containsExactly(new Nodegroup.Scaling(1, 4, 2), new Nodegroup.Scaling(0, 2, 0));
        assertThat(trial.world.ports().kube().nodes())
                .extracting(Node::kubelet)
                .hasSize(2)
                .containsOnly(KubeVersion.parse("1.36"));
        assertThat(trial.saved().plan().steps())
                .extracting(step -> step.id().text())
                .containsSubsequence(
                        "offline/relax/validating/policy/pods.policy.example",
                        "offline/hold/kube-system/autoscaler",
                        "offline/down/general",
                        "offline/1.33/test-node/up",
                        "offline/1.33/addon/kube-proxy",
                        "offline/1.33/test-node/down",
                        "offline/up/general",
                        "offline/resume/kube-system/autoscaler",
                        "offline/addon/coredns",
                        "offline/enforce/validating/policy/pods.policy.example");
    }

    @Test
    void abandonedAtAnyStepItGivesEverythingBack() {
        PlanOptions small = new PlanOptions(
                Set.of(),
                Set.of(),
                new PlanOptions.TestNodes(Set.of(KubeVersion.parse("1.35")), "general", "m6i.large"),
                Set.of());
        Supplier<Trial> fresh = () -> Trial.of(guarded(shop("1.34")), "1.36", Strategy.OFFLINE, small, folder);
        for (Step step : fresh.get().saved().plan().steps()) {
            Trial trial = fresh.get();
            Nodegroup before = trial.world.group("general");
            trial.apply(
                    trial.options(RunOptions.Extent.ALL_STAGES),
                    Interceptor.Call::proceed,
                    () -> trial.events.stream()
                            .filter(event -> event.type() == RunEvent.Type.CHANGE)
                            .anyMatch(event -> step.id().equals(event.step())));

            assertThat(trial.apply(trial.options(RunOptions.Extent.ABANDON)).kind())
                    .as("%s", step.id())
                    .isEqualTo(Outcome.Kind.ABANDONED);
            assertThat(trial.monitor.breachesAtRest())
                    .as("%s", step.id())
                    .allMatch(breach -> breach.kind() == Breach.Kind.ADDON_UNFIT);
            assertThat(trial.world.group("general"))
                    .as("%s", step.id())
                    .extracting(Nodegroup::scaling, Nodegroup::launchTemplate)
                    .containsExactly(before.scaling(), before.launchTemplate());
        }
    }

    @ParameterizedTest(name = "EC2 has capacity: {0}")
    @ValueSource(booleans = {true, false})
    void abandoningScalesAllGroupsUpAtOnceAndWaitsForTheirNodesOnlySoLong(boolean capacity) {
        Trial trial = offline(
                Sandbox.of(ClusterSpec.cluster("shop", "1.35")
                        .with(GroupSpec.named("a").nodes(1))
                        .with(GroupSpec.named("b").nodes(2))),
                "1.36");
        trial.apply(until("offline/1.36/control-plane"));
        trial.events.clear();
        if (!capacity) {
            trial.sandbox.faults().add(Fault.NO_CAPACITY);
        }

        RunOptions abandon = trial.options(RunOptions.Extent.ABANDON);
        if (capacity) {
            assertThat(trial.apply(abandon).kind()).isEqualTo(Outcome.Kind.ABANDONED);
        } else {
            assertThat(PausesTest.problemOf(() -> trial.apply(abandon)).findings())
                    .extracting(each -> each.rule().text())
                    .containsExactly("change-not-restored", "change-not-restored");
        }
        assertThat(trial.events)
                .filteredOn(event -> event.type() == RunEvent.Type.CHANGE)
                .hasSize(2)
                .extracting(RunEvent::at)
                .containsOnly(trial.events.get(0).at());
        assertThat(trial.world.ports().kube().nodes()).hasSize(capacity ? 3 : 0);
        assertThat(trial.note().brackets()).hasSize(capacity ? 0 : 2);
    }

    @Test
    void aGroupGrowsUntilItsVolumesZoneHasANode() {
        Sandbox sandbox = Sandbox.of(ClusterSpec.cluster("shop", "1.35")
                .with(GroupSpec.named("data").sizes(1, 3, 3))
                .claim("shop", "disk", ClusterSpec.zone(1))
                .with(WorkloadSpec.deployment("shop", "db").replicas(1).claim("disk")));
        Trial trial = offline(sandbox, "1.36");
        trial.apply(until("offline/down/data"));
        // As if the group had had only its node in the second zone, which is not where Auto Scaling starts.
        LeasePort.Lease lease = sandbox.ports().lease().read().orElseThrow();
        LeasePort.Content old = lease.content();
        sandbox.ports()
                .lease()
                .replace(
                        lease.revision(),
                        new LeasePort.Content(
                                old.holder(),
                                old.duration(),
                                old.renewedAt(),
                                old.note().replace("\"desired\":3", "\"desired\":1")));
        trial.finish();

        assertThat(trial.world.group("data").scaling()).isEqualTo(new Nodegroup.Scaling(1, 3, 2));
    }

    @Test
    void anInstanceThatSomeoneStartsHoldsTheNextHop() {
        Trial trial = offline(Sandbox.of(shop("1.35")), "1.36");
        trial.apply(until("offline/down/spare"));
        trial.world.ports().eks().scaleNodegroup("spare", new Nodegroup.Scaling(0, 2, 1), new RequestToken("someone"));

        assertThatThrownBy(trial::applyAll)
                .isInstanceOfSatisfying(
                        UpshiftException.class,
                        refusal -> assertThat(refusal.problem().findings())
                                .extracting(each -> each.rule().text())
                                .contains("instances-running"));
        assertThat(trial.world.controlPlane()).hasToString("1.35");
    }

    @Test
    void anInstanceThatIsTerminatedInTimeIsOnlyWaitedFor() {
        Trial trial = offline(Sandbox.of(shop("1.35")), "1.36");
        trial.apply(until("offline/down/spare"));
        EksPort.Writer eks = trial.world.ports().eks();
        eks.scaleNodegroup("spare", new Nodegroup.Scaling(0, 2, 1), new RequestToken("someone"));
        AtomicBoolean scaledBack = new AtomicBoolean();

        Outcome outcome = trial.applyAll(call -> {
            boolean noticed = trial.messages(RunEvent.Type.WAITING).stream()
                    .anyMatch(message -> message.contains("should be offline"));
            if (noticed
                    && call.name().equals("sleep")
                    && trial.world.group("spare").status() == Status.ACTIVE
                    && !scaledBack.getAndSet(true)) {
                eks.scaleNodegroup("spare", new Nodegroup.Scaling(0, 2, 0), new RequestToken("someone again"));
            }
            return call.proceed();
        });

        assertThat(scaledBack).isTrue();
        assertThat(outcome.kind()).isEqualTo(Outcome.Kind.FINISHED);
    }

    @Test
    void whatWouldStopAHopIsFoundWhileTheClusterStillServes() {
        Trial trial = offline(Sandbox.of(shop("1.33")), "1.34");
        Inventory.Builder inventory = new Inventory.Builder();
        inventory.add(new Inventory.HelmRelease("kube-system", "karpenter", 1, "karpenter", "1.0.0", "1.0.0"));
        trial.sandbox.fleet().setInventory(inventory.build());

        assertThatThrownBy(trial::applyAll).hasMessageContaining("It is not safe to start step offline/down/");
        assertThat(trial.world.ports().kube().nodes()).hasSize(2).noneMatch(Node::cordoned);
    }

    @Test
    void refusesComputeThatItCannotStop() {
        Sandbox sandbox = Sandbox.of(ClusterSpec.cluster("shop", "1.35")
                .with(GroupSpec.named("general"))
                .karpenterNodes("default", 1, "1.35")
                .fargateProfile("jobs", "jobs")
                .with(WorkloadSpec.deployment("jobs", "worker"))
                .with(WorkloadSpec.deployment("kube-system", "autoscaler")
                        .image(AUTOSCALER_IMAGE)
                        .ownedBy(Owner.ARGO_CD)));

        assertThatThrownBy(() -> offline(sandbox, "1.36"))
                .isInstanceOfSatisfying(
                        UpshiftException.class,
                        refusal -> assertThat(refusal.problem().findings())
                                .extracting(Finding::object)
                                .containsExactlyInAnyOrder(
                                        ObjectRef.of("NodePool", "default"),
                                        ObjectRef.of("Deployment", "jobs", "worker"),
                                        AUTOSCALER));
    }

    @Test
    void theValidatorRefusesAnOutageThatIsNotDeclaredOrNotWhole() {
        String plan = Json.MAPPER.writeValueAsString(
                offline(Sandbox.of(shop("1.35")), "1.36").saved().plan());
        Function<String, List<String>> violations =
                json -> PlanValidator.violations(Json.MAPPER.readValue(json, Plan.class)).stream()
                        .map(Violation::message)
                        .toList();

        assertThat(violations.apply(plan)).isEmpty();
        assertThat(violations.apply(plan.replaceFirst("\"strategy\":\"offline\"", "\"strategy\":\"skew\"")))
                .anyMatch(message -> message.contains("--strategy offline"));
        assertThat(violations.apply(plan.replace("\"max\":4,\"desired\":0", "\"max\":4,\"desired\":1")))
                .anyMatch(message -> message.contains("no instance during this step"));
        assertThat(violations.apply(plan.replace("\"min\":1,\"max\":4", "\"min\":1,\"max\":5")))
                .anyMatch(message -> message.contains("a step that restores the sizes"));
    }

    private Trial offline(Sandbox sandbox, String to) {
        return Trial.of(sandbox, to, Strategy.OFFLINE, PlanOptions.NONE, folder);
    }

    private static RunOptions until(String step) {
        return new RunOptions(
                RunOptions.Extent.ALL_STAGES,
                new StepId(step),
                null,
                null,
                RunOptions.DEFAULT_POLL_INTERVAL,
                RunOptions.DEFAULT_LOCK_DURATION,
                "first",
                /* ignoresWindows= */ false);
    }
}
