package dev.upshift.proof.canary;

import static dev.upshift.proof.canary.UndoScene.CANARY;
import static dev.upshift.proof.canary.UndoScene.GROUP;
import static dev.upshift.proof.canary.UndoScene.NEW;
import static dev.upshift.proof.canary.UndoScene.WEB;
import static dev.upshift.proof.canary.UndoScene.applyUntil;
import static dev.upshift.proof.canary.UndoScene.crashOnNewNodes;
import static dev.upshift.proof.canary.UndoScene.during;
import static dev.upshift.proof.canary.UndoScene.emptyCluster;
import static dev.upshift.proof.canary.UndoScene.nodesOf;
import static dev.upshift.proof.canary.UndoScene.podsOf;
import static dev.upshift.proof.canary.UndoScene.requireNothingLeft;
import static dev.upshift.proof.canary.UndoScene.requireUndone;
import static dev.upshift.proof.canary.UndoScene.requireUpgraded;
import static dev.upshift.proof.canary.UndoScene.settings;
import static dev.upshift.proof.canary.UndoScene.shop;
import static dev.upshift.proof.canary.UndoScene.step;
import static dev.upshift.proof.canary.UndoScene.trial;
import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.Finding;
import dev.upshift.model.RuleId;
import dev.upshift.model.aws.CapacityType;
import dev.upshift.model.aws.GroupDetail;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.ec2.TrafficSource;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.run.Outcome;
import dev.upshift.run.RunOptions;
import dev.upshift.run.journal.RunEvent;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Canaries on which the applications work, so that the node group is updated. */
@Tag("slow")
class PromotionTest {
    @TempDir
    private Path folder;

    @ParameterizedTest
    @CsvSource({"1, 3, 1", "10%, 11, 2", "100%, 3, 3"})
    void thePodsOfThatManyNodesTryTheNewVersionFirst(String size, int nodes, int chosen) {
        Trial trial = trial(shop(GroupSpec.named(GROUP).nodes(nodes).maxUnavailable(4)), size, folder);
        Nodegroup.Scaling before = trial.world.group(GROUP).scaling();

        applyUntil(trial, "/canary/soak");

        assertThat(nodesOf(trial, CANARY))
                .hasSize(chosen)
                .allMatch(node -> node.kubelet().equals(NEW));
        assertThat(nodesOf(trial, GROUP))
                .hasSize(nodes)
                .filteredOn(Node::cordoned)
                .hasSize(chosen);
        assertThat(podsOf(trial, CANARY)).anyMatch(pod -> pod.ready() && WEB.equals(pod.controller()));
        assertThat(trial.messages(RunEvent.Type.PROGRESS))
                .anyMatch(message -> message.matches("The canary .* exercises .*shop/web.*"));
        requireUpgraded(trial);
        assertThat(trial.world.groups())
                .singleElement()
                .extracting(Nodegroup::scaling)
                .isEqualTo(before);
        assertThat(trial.events)
                .filteredOn(event -> String.valueOf(event.step()).contains("/canary/"))
                .allMatch(event -> event.nodes() == null);
        assertThat(trial.events)
                .filteredOn(event -> step(trial, "/canary/delete").equals(event.step()))
                .noneMatch(event -> event.message().contains("deregister"));
    }

    @Test
    void podsThatCannotMoveStayAndAreAllNamed() {
        ClusterSpec spec = shop().with(WorkloadSpec.barePod("shop", "bare"))
                .with(WorkloadSpec.deployment("shop", "cache").emptyDir("data"));
        IntStream.range(0, 6)
                .forEach(index -> spec.with(
                        WorkloadSpec.deployment("shop", "pinned" + index).onNodegroup(GROUP)));
        Trial trial = trial(
                Sandbox.of(spec),
                "100%",
                settings(folder, "ignores: [{rule: bare-pod, reason: A test pod, expires: 2026-12-31}]"),
                folder);
        List<Pod> staying = podsOf(trial, GROUP).stream()
                .filter(pod -> pod.namespace().equals("shop") && !WEB.equals(pod.controller()))
                .toList();

        applyUntil(trial, "/canary/soak");

        assertThat(podsOf(trial, GROUP)).containsAll(staying);
        assertThat(trial.events.stream()
                        .flatMap(event -> event.findings().stream())
                        .filter(finding -> finding.rule().equals(RuleId.CANARY_COVERAGE)))
                .singleElement()
                .extracting(Finding::summary)
                .asString()
                .contains("shop/bare", "shop/cache", "shop/pinned0", "shop/pinned5")
                .doesNotContain("shop/web");
    }

    @Test
    void aCustomAmiIsTriedWithTheLaunchTemplateVersionThatTheUpdateUses() {
        String ami = "ami-00000000000001360";
        ClusterSpec spec =
                shop(GroupSpec.named(GROUP).nodes(3).customAmi("ami-0old")).ami(ami, NEW.toString());
        Trial trial = trial(
                Sandbox.of(spec),
                "1",
                settings(folder, "nodegroups: {general: {images: {'1.36': {ami: " + ami + "}}}}"),
                folder);

        applyUntil(trial, "/canary/confirm");
        Nodegroup.Template tried = trial.world.group(CANARY).launchTemplate();

        assertThat(nodesOf(trial, CANARY))
                .singleElement()
                .extracting(Node::kubelet)
                .isEqualTo(NEW);
        requireUpgraded(trial);
        assertThat(trial.world.group(GROUP).launchTemplate()).isEqualTo(tried);
    }

    @Test
    void aGpuGroupIsCopiedWithItsTaintAndWithoutItsOwnersTags() {
        GroupSpec gpu = GroupSpec.named("gpu")
                .gpu()
                .nodes(2)
                .tag("alpha.eksctl.io/nodegroup-name", "gpu")
                .tag("team", "ml");
        Trial trial = trial(
                shop().with(gpu).with(WorkloadSpec.deployment("shop", "model").gpu()), "1", folder);

        applyUntil(trial, "/gpu/canary/confirm");

        assertThat(podsOf(trial, "gpu-upshift-canary"))
                .filteredOn(pod -> !pod.staysWithNode())
                .extracting(pod -> pod.workload().name())
                .containsExactly("model");
        assertThat(trial.world
                        .ports()
                        .eks()
                        .groupDetail("gpu-upshift-canary")
                        .orElseThrow()
                        .tags())
                .containsOnlyKeys("team", GroupDetail.TEMPORARY_TAG);
        requireUpgraded(trial);
    }

    @Test
    void theCanaryJoinsTheTargetGroupsOfTheAutoScalingGroup() {
        TrafficSource targets = new TrafficSource(
                TrafficSource.Kind.TARGET_GROUP,
                "arn:aws:elasticloadbalancing:eu-west-1:111122223333:targetgroup/web/1");
        Sandbox sandbox = Sandbox.of(shop());
        sandbox.model()
                .change(sandbox.ports()
                        .autoScaling()
                        .scalingGroupSettings(GROUP)
                        .orElseThrow()
                        .with(targets));
        Trial trial = trial(sandbox, "100%", settings(folder, ""), folder);
        crashOnNewNodes(trial, WEB);
        requireUndone(trial);
        sandbox.fleet().setWorkingNodes(WEB, null);

        applyUntil(trial, "/canary/create");

        assertThat(sandbox.ports()
                        .autoScaling()
                        .scalingGroupSettings(CANARY)
                        .orElseThrow()
                        .trafficSources())
                .containsExactly(targets);
        requireUpgraded(trial);
    }

    @Test
    void theCanaryIsGoneBeforeAManualUpdateAndIsNotRepeated() {
        Trial trial = trial(
                Sandbox.of(shop()),
                "1",
                settings(folder, "owners: [{object: Nodegroup/general, owner: terraform}]"),
                folder);

        assertThat(trial.applyAll().kind()).isEqualTo(Outcome.Kind.HANDOFF);
        assertThat(trial.world.groups()).hasSize(1);
        assertThat(trial.note().brackets()).isEmpty();
        assertThat(trial.applyAll().kind()).isEqualTo(Outcome.Kind.HANDOFF);
        trial.finish();

        requireNothingLeft(trial);
        assertThat(canaries(trial)).isEqualTo(1);
    }

    @Test
    void everyGroupHasACanaryInEveryStage() {
        ClusterSpec spec = ClusterSpec.cluster("shop", "1.32")
                .zones(1)
                .with(GroupSpec.named("first").label("for", "api"))
                .with(GroupSpec.named("second").label("for", "web"))
                .with(WorkloadSpec.deployment("shop", "api").nodeSelector("for", "api"))
                .with(WorkloadSpec.deployment("shop", "web").nodeSelector("for", "web"));
        Trial trial = new Trial(
                spec, List.of(), ports -> Trial.planWithCanary(ports, "1.34", "1", settings(folder, "")), folder);
        AtomicInteger mostGroups = new AtomicInteger();

        requireUpgraded(trial, call -> {
            mostGroups.accumulateAndGet(
                    trial.sandbox.model().eks().nodegroupNames().size(), Math::max);
            return call.proceed();
        });

        assertThat(canaries(trial)).isEqualTo(4);
        assertThat(mostGroups).hasValue(3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"1", "100%"})
    void aDeployAndAnAutoscalerDoNotUndoIt(String size) {
        Trial trial = trial(shop(), size, folder);

        requireUpgraded(trial, during(trial, "/canary/soak", () -> {
            trial.sandbox.ports().kube().restart(WEB, "deploy", trial.sandbox.now());
            trial.sandbox.ports().kube().scale(WEB, 8);
        }));

        assertThat(canaries(trial)).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"1", "100%"})
    void aSpotInterruptionOfACanaryNodeDoesNotUndoIt(String size) {
        Trial trial = trial(
                emptyCluster()
                        .with(GroupSpec.named(GROUP).nodes(3).spot())
                        .with(WorkloadSpec.deployment("shop", "web").replicas(3)),
                size,
                folder);

        requireUpgraded(trial, during(trial, "/canary/soak", () -> {
            assertThat(trial.world.group(CANARY).market()).isEqualTo(CapacityType.SPOT);
            trial.sandbox.fleet().remove(nodesOf(trial, CANARY).get(0).name());
        }));

        assertThat(canaries(trial)).isEqualTo(1);
    }

    @Test
    void aCanaryDoesNotStartUnlessItsUpdateEndsBeforeTheDeadline() {
        Trial trial = trial(shop(), "1", folder);
        applyUntil(trial, "/control-plane");
        RunOptions all = trial.options(RunOptions.Extent.ALL_STAGES);

        Outcome outcome = trial.apply(new RunOptions(
                all.extent(),
                null,
                trial.sandbox.now().plus(Duration.ofMinutes(25)),
                null,
                all.pollInterval(),
                all.lockDuration(),
                all.holder(),
                /* ignoresWindows= */ false));

        assertThat(outcome.message()).contains("would not finish before the deadline", "/canary/choose-nodes");
        requireNothingLeft(trial);
        requireUpgraded(trial);
    }

    @Test
    void aCanaryWaitsForAWindowThatItsUpdateFitsInto() {
        Trial trial = trial(
                Sandbox.of(shop()),
                "1",
                settings(
                        folder,
                        "maintenance: {timeZone: UTC, windows: [{days: [Tue], start: 9:00, end: 9:30}, {days: [Wed], start: 9:00, end: 18:00}]}"),
                folder);

        Outcome outcome = trial.applyAll();

        assertThat(outcome.message()).contains("wait for a maintenance window", "/canary/choose-nodes");
        requireNothingLeft(trial);
        trial.sandbox.sleep(Duration.between(trial.sandbox.now(), outcome.nextWindow()));
        requireUpgraded(trial);
    }

    private static long canaries(Trial trial) {
        return trial.monitor.changesMade().stream()
                .filter(change -> change.startsWith("createNodegroup"))
                .count();
    }
}
