package dev.upshift.proof.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.upshift.app.CapacityProber;
import dev.upshift.check.Scene;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Problem;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.aws.ec2.Reservation;
import dev.upshift.model.aws.ec2.ScalingGroupSettings;
import dev.upshift.model.aws.ec2.TrafficSource;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.settings.Strategy;
import dev.upshift.model.snapshot.CapacityReport;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.observe.CapacityReportReader;
import dev.upshift.plan.Plan;
import dev.upshift.plan.planner.draft.PlanOptions;
import dev.upshift.plan.planner.migration.MoveDestination;
import dev.upshift.plan.planner.migration.ReplacementOptions;
import dev.upshift.port.Ports;
import dev.upshift.port.RequestToken;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.proof.migration.RetireTest;
import dev.upshift.run.Outcome;
import dev.upshift.run.journal.RunEvent;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.Fault;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.Quirk;
import dev.upshift.sandbox.spec.WorkloadSpec;
import dev.upshift.store.Json;
import dev.upshift.store.SettingsFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** What lies on a node group's Auto Scaling group, and the sizes that only it knows. */
class ScalingGroupTest {
    private static final TrafficSource WEB = new TrafficSource(
            TrafficSource.Kind.TARGET_GROUP, "arn:aws:elasticloadbalancing:us-west-2:111122223333:targetgroup/web/1");
    private static final TrafficSource LEGACY = new TrafficSource(TrafficSource.Kind.CLASSIC_LOAD_BALANCER, "legacy");
    private static final ReplacementOptions NEXT =
            new ReplacementOptions("next", null, List.of("m7i.xlarge"), null, null);

    @TempDir
    private Path folder;

    private static Sandbox sandbox(GroupSpec old, TrafficSource... attached) {
        Sandbox sandbox = Sandbox.of(RetireTest.shop()
                .with(old)
                .with(GroupSpec.named("other").nodes(3))
                .with(WorkloadSpec.deployment("kube-system", "scaler")
                        .replicas(1)
                        .image("r.example/cluster-autoscaler:v1.34.0")));
        Stream.of(attached).forEach(source -> sandbox.ports().autoScaling().attach("eks-old", source));
        return sandbox;
    }

    private static Plan replacing(Ports ports) {
        return Trial.planning(ports, Settings.DEFAULTS).replace("old", NEXT).plan();
    }

    private static Plan retiring(Ports ports) {
        return Trial.planning(ports, Settings.DEFAULTS)
                .retire("old", new MoveDestination("other", null))
                .plan();
    }

    private static Problem problemOf(Runnable work) {
        return assertThatExceptionOfType(UpshiftException.class)
                .isThrownBy(work::run)
                .actual()
                .problem();
    }

    @Test
    void theSuccessorIsAttachedBeforeAnyPodMoves() {
        Trial trial =
                new Trial(sandbox(GroupSpec.named("old"), WEB, LEGACY), List.of(), ScalingGroupTest::replacing, folder);

        assertThat(trial.applyAll().kind()).isEqualTo(Outcome.Kind.FINISHED);

        assertThat(trial.world
                        .ports()
                        .autoScaling()
                        .scalingGroupSettings("next")
                        .orElseThrow()
                        .trafficSources())
                .containsExactly(WEB, LEGACY);
        assertThat(trial.sandbox.model().peak().addresses()).isEqualTo(2 * 30);
        assertThat(trial.messages(RunEvent.Type.CHANGE).subList(1, 3))
                .allMatch(message -> message.startsWith("Attaching"));
        assertThat(trial.world.ports().eks().nodegroupNames()).doesNotContain("old");
    }

    @Test
    void retiringIsBlockedByNameUntilAnotherGroupIsAttached() {
        Sandbox sandbox = sandbox(GroupSpec.named("old"), WEB);

        assertThat(problemOf(() -> retiring(sandbox.ports())).findings())
                .filteredOn(Finding::blocks)
                .singleElement()
                .satisfies(finding -> {
                    assertThat(finding.summary()).contains(WEB.id());
                    assertThat(finding.fix())
                            .contains(
                                    "--nodegroup-name other",
                                    "attach-load-balancer-target-groups --target-group-arns " + WEB.id());
                });

        sandbox.ports().autoScaling().attach("eks-other", WEB);
        assertThat(new Trial(sandbox, List.of(), ScalingGroupTest::retiring, folder)
                        .applyAll()
                        .kind())
                .isEqualTo(Outcome.Kind.FINISHED);
    }

    @Test
    void whatIsAttachedAfterPlanningStopsTheDeletion() {
        Trial trial = new Trial(sandbox(GroupSpec.named("old")), List.of(), ScalingGroupTest::replacing, folder);
        trial.world.ports().autoScaling().attach("eks-old", LEGACY);

        assertThat(problemOf(trial::applyAll).findings())
                .extracting(each -> each.rule().text())
                .containsExactly("load-balancer-attached");
        assertThat(trial.world.ports().eks().nodegroupNames()).contains("old");

        trial.world.ports().autoScaling().attach("eks-next", LEGACY);
        assertThat(trial.applyAll().kind()).isEqualTo(Outcome.Kind.FINISHED);
    }

    @Test
    void theOldGroupStaysWhileItHasTheOnlyHealthyTargets() {
        Trial trial = new Trial(sandbox(GroupSpec.named("old"), WEB), List.of(), ScalingGroupTest::replacing, folder);
        trial.sandbox.faults().add(Fault.TARGETS_UNHEALTHY);

        assertThat(problemOf(trial::applyAll).message()).contains("only healthy targets", WEB.id());
        assertThat(trial.world.ports().eks().nodegroupNames()).contains("old");
    }

    @Test
    void otherSettingsAreListedWithCommandsThatKeepTheirText() throws Exception {
        Sandbox sandbox = sandbox(GroupSpec.named("old"));
        String value = "it's \"$(a)\", b=c";
        sandbox.model()
                .change(new ScalingGroupSettings(
                        "old",
                        "eks-old",
                        List.of(),
                        List.of(new ScalingGroupSettings.Tag("team", value, true)),
                        List.of("AZRebalance"),
                        List.of(new ScalingGroupSettings.LifecycleHook(
                                "flush", "autoscaling:EC2_INSTANCE_TERMINATING", 300, "CONTINUE", null, null, false)),
                        Map.of("--max-instance-lifetime", "604800"),
                        List.of("scheduled action night"),
                        List.of()));

        Finding listed = replacing(sandbox.ports()).findings().stream()
                .filter(finding -> finding.rule().text().equals("scaling-group-settings"))
                .findFirst()
                .orElseThrow();
        String script = "aws() { if [ $1 = eks ]; then echo eks-next; else printf '%s\\n' \"$@\"; fi; }"
                + listed.fix().substring(listed.fix().indexOf('\n'));
        List<String> words = new String(
                        new ProcessBuilder("bash", "-c", script)
                                .start()
                                .getInputStream()
                                .readAllBytes(),
                        StandardCharsets.UTF_8)
                .lines()
                .toList();

        assertThat(listed.summary()).contains("tag team", "AZRebalance", "flush", "604800", "night");
        assertThat(words).contains("suspend-processes", "put-lifecycle-hook", "update-auto-scaling-group");
        JsonNode tag =
                Json.MAPPER.readTree(words.get(words.indexOf("--tags") + 1)).get(0);
        assertThat(tag.get("Value").asString()).isEqualTo(value);
        assertThat(tag.get("ResourceId").asString()).isEqualTo("eks-next");
    }

    @Test
    void freezingKeepsTheNodesThatEksDoesNotReportYet() {
        Sandbox sandbox = sandbox(GroupSpec.named("old").sizes(1, 9, 2));
        sandbox.model().autoscale("old", 5);
        sandbox.sleep(Duration.ofMinutes(5));
        Trial trial = new Trial(sandbox, List.of(), ScalingGroupTest::retiring, folder);
        assertThat(trial.world
                        .ports()
                        .eks()
                        .nodegroup("old")
                        .orElseThrow()
                        .scaling()
                        .desired())
                .isEqualTo(2);

        assertThat(trial.applyAll().kind()).isEqualTo(Outcome.Kind.FINISHED);

        assertThat(trial.messages(RunEvent.Type.CHANGE))
                .contains("Setting node group old to minimum size 5 and maximum size 5.");
    }

    @Test
    void aGroupSmallerThanItsMaxUnavailableIsFrozenAllTheSame() {
        Trial trial = new Trial(
                sandbox(GroupSpec.named("old").sizes(0, 9, 1).maxUnavailable(3)),
                List.of(),
                ScalingGroupTest::retiring,
                folder);

        assertThat(trial.applyAll().kind()).isEqualTo(Outcome.Kind.FINISHED);

        assertThat(trial.messages(RunEvent.Type.CHANGE))
                .contains("Setting node group old to minimum size 1 and maximum size 1.");
    }

    @Test
    void maxUnavailableIsCappedAtTheMaximumSize() throws Exception {
        Settings settings = SettingsFile.load(
                Files.writeString(folder.resolve("upshift.yaml"), "nodegroups: {old: {maxUnavailable: 5}}"), folder);
        Trial trial = Trial.of(
                ClusterSpec.cluster("shop", "1.34").with(GroupSpec.named("old").sizes(1, 4, 2)),
                "1.35",
                settings,
                folder);

        assertThat(trial.saved().plan().findings())
                .extracting(each -> each.rule().text())
                .contains("max-unavailable-capped");
        assertThat(trial.applyAll().kind()).isEqualTo(Outcome.Kind.FINISHED);
    }

    @Test
    void aSuccessorThatWouldLackAddressesIsRefused() {
        Sandbox sandbox = Sandbox.of(RetireTest.shop()
                .freeAddresses(0, 900, 900)
                .with(GroupSpec.named("old").nodes(3)));

        assertThat(problemOf(() -> replacing(sandbox.ports())).findings())
                .filteredOn(Finding::blocks)
                .extracting(each -> each.rule().text())
                .containsExactly("surge-addresses");
    }

    @ParameterizedTest
    @CsvSource({"false, AVAILABLE", "true, NO_CAPACITY"})
    void aProbeWaitsForAPendingReservation(boolean scarce, Reservation.Verdict verdict) {
        Sandbox sandbox =
                Sandbox.of(RetireTest.shop().with(GroupSpec.named("old")).with(Quirk.RESERVATIONS_START_PENDING));
        if (scarce) {
            sandbox.faults().add(Fault.NO_CAPACITY);
        }
        Snapshot snapshot = Scene.of(sandbox).snapshot();

        CapacityReport report = new CapacityProber(
                        sandbox.ports(), snapshot, new CapacityReportReader(sandbox.ports(), snapshot).read(List.of()))
                .probe();

        assertThat(report.probes()).extracting(CapacityReport.Probe::verdict).containsOnly(verdict);
        assertThat(sandbox.ports().ec2().reservations()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void noNodeIsTouchedWhileAReservationIsPending(boolean scarce) {
        Sandbox sandbox = Sandbox.of(ClusterSpec.cluster("shop", "1.34")
                .with(GroupSpec.named("old"))
                .with(Quirk.RESERVATIONS_START_PENDING));
        Trial trial = Trial.of(
                sandbox,
                "1.35",
                Strategy.LOCKSTEP,
                new PlanOptions(Set.of(), Set.of("old"), PlanOptions.TestNodes.NONE, Set.of()),
                folder);
        if (scarce) {
            sandbox.faults().add(Fault.NO_CAPACITY);
            assertThat(problemOf(trial::applyAll).message()).contains("failed after EC2 had accepted the request");
            assertThat(sandbox.ports().eks().updateIds(UpdateSubject.nodegroup("old")))
                    .isEmpty();
        } else {
            assertThat(trial.applyAll().kind()).isEqualTo(Outcome.Kind.FINISHED);
        }
    }

    @Test
    void fargatesRefusalIsNotBlamedOnTheNodeGroups() {
        ClusterSpec spec = ClusterSpec.cluster("shop", "1.34")
                .with(GroupSpec.named("old"))
                .with(Quirk.FARGATE_MUST_BE_LEVEL)
                .fargateProfile("jobs", "jobs")
                .with(WorkloadSpec.deployment("jobs", "worker").replicas(2));
        Sandbox sandbox = Sandbox.of(spec);
        sandbox.ports().eks().updateClusterVersion(KubeVersion.parse("1.35"), false, new RequestToken("by hand"));
        sandbox.sleep(Duration.ofHours(1));
        Trial trial = Trial.of(
                sandbox,
                "1.36",
                Strategy.SKEW,
                new PlanOptions(Set.of(), Set.of(), PlanOptions.TestNodes.NONE, Set.of()),
                folder);

        assertThat(problemOf(trial::applyAll).fix()).contains("Fargate pod").doesNotContain("node groups");
    }
}
