package dev.upshift.proof.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.upshift.app.PlanService;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.Reason;
import dev.upshift.model.Source;
import dev.upshift.model.UnreadableSource;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.kube.Node;
import dev.upshift.model.release.NodegroupAmi;
import dev.upshift.model.release.Part;
import dev.upshift.model.release.Release;
import dev.upshift.model.release.ReleaseVersion;
import dev.upshift.model.settings.CanarySize;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.observe.AmiReader;
import dev.upshift.observe.UpdateHistory;
import dev.upshift.plan.Action;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;
import dev.upshift.plan.planner.draft.PlanOptions;
import dev.upshift.plan.planner.node.PatchOptions;
import dev.upshift.port.EksPort;
import dev.upshift.port.PortException;
import dev.upshift.port.RequestToken;
import dev.upshift.proof.fixture.Refusal;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.release.PlannedRelease;
import dev.upshift.run.ClusterStatus;
import dev.upshift.run.Outcome;
import dev.upshift.run.journal.RunEvent;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.Fault;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.Quirk;
import dev.upshift.sandbox.spec.Quirks;
import dev.upshift.sandbox.spec.WorkloadSpec;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Managed node groups get a newer AMI at their present Kubernetes version. */
class PatchingTest {
    private static final String OLD = "1.32.1-20260601";
    private static final String NEWEST = "1.32.4-20261026";
    private static final String MANUAL = "owners: [{object: Nodegroup/a, owner: terraform}]";
    private static final PlanOptions CANARY =
            PlanOptions.NONE.withCanary(CanarySize.parse("1")).soaking(Duration.ofMinutes(1));

    @TempDir
    private Path folder;

    @Test
    void onlyOutdatedNodeGroupsAreUpdatedAndProgressCountsTheirNodes() {
        Sandbox box = outdated(shop().with(GroupSpec.named("current"))
                .with(GroupSpec.named("empty").nodes(0)));
        setRelease(box, "empty", OLD);
        List<String> before = nodesOf(box);
        Trial trial = trial(box, "", PlanOptions.NONE);
        assertThat(trial.saved().plan().actions(Action.RollNodegroup.class))
                .extracting(Action.RollNodegroup::name)
                .containsExactly("a", "empty");
        trial.finish();
        assertThat(List.of(releaseOf(box, "a"), releaseOf(box, "empty"))).containsOnly(NEWEST);
        assertThat(nodesOf(box)).hasSize(2).doesNotContainAnyElementsOf(before);
        assertThat(trial.events.stream().flatMap(event -> Stream.ofNullable(event.nodes())))
                .contains(new RunEvent.Replaced(0, 2), new RunEvent.Replaced(1, 2));
        assertThat(plan(box, "", null).actions(Action.RollNodegroup.class)).isEmpty();
    }

    @Test
    void aNodeGroupBehindTheControlPlaneKeepsItsVersionAndCannotHaveACanary() {
        Sandbox box = Sandbox.of(
                ClusterSpec.cluster("shop", "1.34").with(GroupSpec.named("a").version("1.32")));
        setRelease(box, "a", OLD);
        assertRefused(() -> trial(box, "", CANARY), "only at the control plane's version");
        trial(box, "", PlanOptions.NONE).finish();
        assertThat(releaseOf(box, "a")).isEqualTo(NEWEST);
        assertThat(box.ports().kube().nodes()).extracting(Node::kubelet).containsOnly(KubeVersion.parse("1.32"));
    }

    @Test
    void thePlanIsStaleOnceTheNodeGroupHasAnotherKubernetesVersion() {
        Sandbox box = Sandbox.of(
                ClusterSpec.cluster("shop", "1.33").with(GroupSpec.named("a").version("1.32")));
        setRelease(box, "a", OLD);
        Trial trial = trial(box, "", PlanOptions.NONE);
        update(box, "a", KubeVersion.parse("1.33"), null);
        assertThatExceptionOfType(UpshiftException.class)
                .isThrownBy(trial::applyAll)
                .matches(stale -> stale.problem().reason() == Reason.STALE_PLAN);
    }

    @Test
    void aNodeGroupThatHasOvertakenThePlanIsNotDowngraded() {
        Sandbox box = outdated(shop());
        Trial trial = trial(box, "", PlanOptions.NONE);
        setRelease(box, "a", "1.32.9-20261130");
        trial.finish();
        assertThat(releaseOf(box, "a")).isEqualTo("1.32.9-20261130");
        assertThat(plan(box, "", null).actions(Action.RollNodegroup.class)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "AL2023_x86_64_STANDARD, 1.32.1-20260601, never downgrades",
        "AL2023_x86_64_STANDARD, 1.33.5-20261201, is not a release",
        "AL2023_x86_64_STANDARD, 1.32.0-b7ac6e1a, is not a release",
        "AL2023_x86_64_STANDARD, latest, is not a release",
        "BOTTLEROCKET_x86_64, 1.32.9-20261201, is not a release",
        "BOTTLEROCKET_x86_64, 1.51.0-47438798, never downgrades"
    })
    void aNamedReleaseMustSuitTheNodeGroup(String type, String release, String words) {
        Sandbox box = Sandbox.of(
                ClusterSpec.cluster("shop", "1.32").with(GroupSpec.named("a").amiType(type)));
        assertRefused(() -> plan(box, "", release), words);
    }

    @Test
    void anUnreadableNewestReleaseIsNotTakenForUpToDate() {
        Snapshot read =
                Trial.planning(Sandbox.of(shop()).ports(), Settings.DEFAULTS).snapshot();
        Snapshot.Offerings offered = read.offerings();
        Snapshot denied = new Snapshot(
                read.takenAt(),
                read.target(),
                read.eks(),
                new Snapshot.Offerings(
                        offered.clusterVersions(), offered.addonBuilds(), offered.addonSchemas(), List.of(), List.of()),
                read.capacity(),
                read.kubernetes(),
                read.inventory(),
                List.of(new UnreadableSource(Source.of(Source.Type.AMI_RELEASES), "Denied.", "ssm:GetParameter")),
                read.detailsOrUnknown());
        PlanService planning = new PlanService(Trial.context(Settings.DEFAULTS), denied, List.of());
        assertRefused(
                () -> planning.nodes(new PatchOptions(Set.of(), null, List.of()), PlanOptions.NONE),
                "could not read the newest");
        assertThat(planning.nodes(new PatchOptions(Set.of(), "1.32.9-20261130", List.of()), PlanOptions.NONE)
                        .plan()
                        .actions(Action.RollNodegroup.class))
                .hasSize(1);
    }

    @Test
    void aManualStepIsNotDoneUntilTheAmiIs() {
        Sandbox box = outdated(shop());
        Trial trial = trial(box, MANUAL, PlanOptions.NONE);
        assertThat(PlannedRelease.after(trial.saved().plan()).all(Part.NODE_IMAGE))
                .extracting(entry -> entry.version().text())
                .containsExactly(NEWEST);
        assertThat(trial.applyAll().kind()).isNotEqualTo(Outcome.Kind.FINISHED);
        setRelease(box, "a", NEWEST);
        assertThat(trial.applyAll().kind()).isEqualTo(Outcome.Kind.FINISHED);
    }

    @Test
    void terraformPatchesOnlyThroughAVariableForTheRelease() {
        Sandbox box = outdated(shop());
        String root = "terraform: {folder: ., valuesFile: a.tfvars, variables: {nodegroups: {a: {version: minor%s}}}}";
        assertThat(plan(box, root.formatted(""), null).actions(Action.Handoff.class))
                .hasSize(1);
        assertThat(plan(box, root.formatted(", releaseVersion: ami"), null).steps().stream()
                        .filter(Step::goesThroughTerraform)
                        .map(Step::terraformVariables))
                .containsExactly(Map.of("ami", NEWEST));
    }

    @Test
    void aFailedUpdateIsRetriedEvenIfTheNodeGroupReportsTheNewRelease() {
        Sandbox box = outdated(shop().quirks(Quirks.NONE.with(Quirk.FAILED_ROLL_SHOWS_NEW_VERSION)));
        List<String> before = nodesOf(box);
        Trial trial = trial(box, "", PlanOptions.NONE);
        box.faults().add(Fault.NODE_NEVER_JOINS);
        assertThatExceptionOfType(UpshiftException.class).isThrownBy(trial::applyAll);
        box.faults().remove(Fault.NODE_NEVER_JOINS);
        assertThat(releaseOf(box, "a")).isEqualTo(NEWEST);
        assertThat(plan(box, "", null).actions(Action.RollNodegroup.class)).hasSize(1);
        trial.finish();
        assertThat(nodesOf(box)).doesNotContainAnyElementsOf(before);
    }

    @Test
    void aCanaryCatchesABadReleaseBeforeTheNodeGroupIsUpdated() {
        Sandbox box = outdated(shop());
        List<String> before = nodesOf(box);
        Trial trial = trial(box, "", CANARY);
        box.breakingApplication().choose(ObjectKind.DEPLOYMENT.named("shop", "web"));
        box.faults().add(Fault.APP_BREAKS);
        assertThatExceptionOfType(UpshiftException.class)
                .isThrownBy(trial::applyAll)
                .withMessageContaining("canary");
        assertThat(releaseOf(box, "a")).isEqualTo(OLD);
        assertThat(box.ports().eks().nodegroupNames()).containsExactly("a");
        assertThat(nodesOf(box)).isEqualTo(before);
    }

    @Test
    void aCustomAmiComesFromTheSettings() {
        String ami = "ami-0123456789abcdef0";
        Sandbox box = Sandbox.of(ClusterSpec.cluster("shop", "1.32")
                .with(GroupSpec.named("a").customAmi("ami-0old"))
                .ami(ami, "1.32"));
        assertThat(plan(box, "", null).findings())
                .anyMatch(finding -> finding.summary().contains("leaves the node group as it is"));
        String settings = "nodegroups: {a: {images: {\"1.32\": {ami: " + ami + "}}}}";
        trial(box, settings, PlanOptions.NONE).finish();
        assertThat(releaseOf(box, "a")).isEqualTo(ami);
        assertThat(plan(box, settings, null).actions(Action.RollNodegroup.class))
                .isEmpty();
    }

    @Test
    void aReleaseFilePinsTheAmi() {
        Sandbox box = outdated(shop());
        Release release = new Release(
                null,
                List.of(new Release.Entry(
                        Part.NODE_IMAGE, "AL2023_x86_64_STANDARD", new ReleaseVersion("1.32.3-20260901"))),
                List.of());
        trial(box, "", PlanOptions.NONE.pinnedTo(release)).finish();
        assertThat(releaseOf(box, "a")).isEqualTo("1.32.3-20260901");
    }

    @Test
    void otherKindsOfNodesAndAmazonLinux2AreNamed() {
        Sandbox box =
                Sandbox.of(shop().with(GroupSpec.named("old").amazonLinux2()).selfManagedNodes(2, "1.32"));
        assertThat(plan(box, "", null).findings())
                .extracting(Finding::summary)
                .anyMatch(text -> text.contains("2 nodes of the kind 'self-managed'"))
                .anyMatch(text -> text.contains("no longer publishes"));
    }

    @Test
    void theStatusDatesEachReleaseThatHasADate() {
        Sandbox box = outdated(shop().with(GroupSpec.named("b").amiType("BOTTLEROCKET_x86_64")));
        Snapshot snapshot = Trial.planning(box.ports(), Settings.DEFAULTS).snapshot();
        LocalDate released = LocalDate.parse("2026-06-01");
        long days = LocalDate.ofInstant(snapshot.takenAt(), ZoneOffset.UTC).toEpochDay() - released.toEpochDay();
        assertThat(ClusterStatus.of(snapshot, box.ports(), "").nodes())
                .extracting(ClusterStatus.Nodes::ami)
                .containsExactly(
                        new NodegroupAmi("a", OLD, released, days, NEWEST, true),
                        new NodegroupAmi("b", "1.52.0-b7ac6e1a", null, null, "1.52.0-b7ac6e1a", false));
    }

    @Test
    void aCustomAmiIsDatedByEc2IfThatIsAllowed() {
        Sandbox box = Sandbox.of(
                ClusterSpec.cluster("shop", "1.32").with(GroupSpec.named("a").customAmi("ami-0old")));
        Snapshot snapshot = Trial.planning(box.ports(), Settings.DEFAULTS).snapshot();
        Instant created = snapshot.takenAt().minus(Duration.ofDays(40));
        assertThat(AmiReader.read(snapshot, box.ports().ssm(), ids -> Map.of("ami-0old", created)))
                .extracting(NodegroupAmi::ageDays)
                .containsExactly(40L);
        assertThat(AmiReader.read(snapshot, box.ports().ssm(), ids -> {
                    throw PortException.denied("ec2:DescribeImages", "Denied.", null);
                }))
                .containsExactly(new NodegroupAmi("a", "ami-0old", null, null, null, null));
    }

    private static ClusterSpec shop() {
        return ClusterSpec.cluster("shop", "1.32")
                .with(GroupSpec.named("a"))
                .with(WorkloadSpec.deployment("shop", "web").replicas(2));
    }

    private static Sandbox outdated(ClusterSpec spec) {
        Sandbox box = Sandbox.of(spec);
        setRelease(box, "a", OLD);
        return box;
    }

    private static void setRelease(Sandbox box, String group, String release) {
        update(box, group, KubeVersion.parse("1.32"), release);
    }

    private static void update(Sandbox box, String group, KubeVersion version, @Nullable String release) {
        box.ports()
                .eks()
                .updateNodegroupVersion(
                        new EksPort.NodegroupVersionRequest(group, version, release, null, false),
                        new RequestToken(group + version + release));
        box.sleep(Duration.ofHours(1));
    }

    private static @Nullable String releaseOf(Sandbox box, String group) {
        return box.ports().eks().nodegroup(group).orElseThrow().releaseVersion();
    }

    private static List<String> nodesOf(Sandbox box) {
        return box.ports().kube().nodes().stream()
                .filter(node -> node.isIn("a"))
                .map(Node::name)
                .toList();
    }

    private static void assertRefused(Runnable planning, String words) {
        assertThat(Refusal.blockersOf(planning))
                .singleElement()
                .extracting(Finding::summary)
                .asString()
                .contains(words);
    }

    private Trial trial(Sandbox box, String settings, PlanOptions options) {
        return new Trial(box, List.of(), ports -> plan(box, settings, null, options), folder);
    }

    private Plan plan(Sandbox box, String settings, @Nullable String release) {
        return plan(box, settings, release, PlanOptions.NONE);
    }

    private Plan plan(Sandbox box, String settings, @Nullable String release, PlanOptions options) {
        List<Update> history = new UpdateHistory(box.ports().eks()).of(UpdateSubject.nodegroup("a"));
        return Trial.planning(box.ports(), SoakTest.settings(folder, settings))
                .nodes(new PatchOptions(Set.of(), release, history), options)
                .plan();
    }
}
