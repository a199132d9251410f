package dev.upshift.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Target;
import dev.upshift.model.Version;
import dev.upshift.model.aws.CapacityType;
import dev.upshift.model.aws.Issue;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.Status;
import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateConfig;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.aws.ec2.QuotaClass;
import dev.upshift.model.kube.Node;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.observe.Observer;
import dev.upshift.port.EksPort;
import dev.upshift.port.PortException;
import dev.upshift.port.RequestToken;
import dev.upshift.sandbox.spec.AddonSpec;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import dev.upshift.store.Json;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The model refuses what AWS refuses. If it let those pass, runs against it would prove little. */
class SandboxTest {
    private static final KubeVersion NEXT = KubeVersion.parse("1.33");

    private final ClusterSpec spec = ClusterSpec.cluster("shop", "1.32").with(GroupSpec.named("general"));
    private Sandbox sandbox;
    private EksPort.Writer eks;
    private int tokens;

    @Test
    void takesOneMinorAndOneUpdateAtATimeAndHidesItsWorkAfterwards() {
        start(spec);
        assertRefused(PortException.Kind.REFUSED, () -> hop("1.34"));
        assertRefused(PortException.Kind.REFUSED, () -> hop("1.31"));

        Update update = hop("1.33");
        assertThat(eks.cluster().status()).isEqualTo(Status.ACTIVE);
        assertRefused(PortException.Kind.BUSY, () -> hop("1.33"));

        sandbox.sleep(Duration.ofMinutes(11));
        assertThat(eks.update(UpdateSubject.CLUSTER, update.id()).state()).isEqualTo(Update.State.SUCCESSFUL);
        assertThat(List.of(eks.cluster().version(), eks.cluster().version()))
                .containsExactlyInAnyOrder(NEXT, NEXT.previous());
        assertRefused(PortException.Kind.BUSY, () -> hop("1.34"));
    }

    @Test
    void answersARepeatedTokenWithTheFirstUpdateAndFindsAnUpdateOnlyUnderItsSubject() {
        start(spec);
        RequestToken token = token();
        Update first = eks.updateClusterVersion(NEXT, false, token);

        assertThat(eks.updateClusterVersion(NEXT, false, token).id()).isEqualTo(first.id());
        assertRefused(PortException.Kind.NOT_FOUND, () -> eks.update(UpdateSubject.nodegroup("general"), first.id()));
    }

    @Test
    void refusesAHopThatWouldStrandAGroupAndARollToAVersionInBetween() {
        start(spec.with(GroupSpec.named("old").version("1.29")));

        assertRefused(PortException.Kind.REFUSED, () -> hop("1.33"));
        assertRefused(PortException.Kind.REFUSED, () -> roll("old", "1.31"));
    }

    @Test
    void hasNoAmazonLinux2After132AndTakesNoVersionForACustomAmi() {
        start(ClusterSpec.cluster("shop", "1.33")
                .with(GroupSpec.named("al2").version("1.32").amazonLinux2())
                .with(GroupSpec.named("custom").version("1.32").customAmi("ami-1")));

        assertRefused(PortException.Kind.REFUSED, () -> roll("al2", "1.33"));
        assertRefused(PortException.Kind.REFUSED, () -> roll("custom", "1.33"));
    }

    @ParameterizedTest
    @CsvSource({"DEFAULT, 7", "MINIMAL, 1"})
    void aRollSurgesByTwoForEachZoneUnlessItIsMinimal(UpdateConfig.Strategy strategy, int mostNodes) {
        start(spec.with(
                GroupSpec.named("one").nodes(1).version("1.31").updateConfig(new UpdateConfig(1, null, strategy))));
        Update update = roll("one", "1.32");

        int most = 0;
        while (eks.update(update.subject(), update.id()).isRunning()) {
            sandbox.sleep(Duration.ofSeconds(5));
            most = Math.max(most, kubeletsOf("one").size());
        }

        assertThat(most).isEqualTo(mostNodes);
        assertThat(kubeletsOf("one")).containsExactly(NEXT.previous());
        assertThat(eks.nodegroup("one").orElseThrow().scaling()).isEqualTo(new Nodegroup.Scaling(1, 2, 1));
    }

    @Test
    void aRollFailsWithoutQuotaForItsSurge() {
        start(spec.with(GroupSpec.named("old").version("1.31")).quota(QuotaClass.STANDARD, CapacityType.ON_DEMAND, 20));

        assertThat(errorsOf(roll("old", "1.32"))).containsExactly("NodeCreationFailure");
    }

    @Test
    void aPodThatToleratesEveryTaintComesBackAndFailsTheDrain() {
        start(ClusterSpec.cluster("shop", "1.32")
                .with(GroupSpec.named("old").version("1.31"))
                .with(WorkloadSpec.deployment("app", "clingy").replicas(12).toleratingEverything()));

        assertThat(errorsOf(roll("old", "1.32"))).containsExactly("PodEvictionFailure");
    }

    @ParameterizedTest
    @CsvSource({"OVERWRITE, ACTIVE, false", "PRESERVE, CREATE_FAILED, true", "NONE, CREATE_FAILED, true"})
    void onlyOverwriteAdoptsAnEditedAddonAndItLosesTheEdit(
            EksPort.Conflicts conflicts, Status status, boolean editStays) {
        start(spec.with(AddonSpec.selfManaged(DefaultAddon.VPC_CNI).setting("env.WARM_IP_TARGET", "5")));

        eks.createAddon(
                new EksPort.AddonRequest("vpc-cni", Version.parse("v1.19.2-eksbuild.1"), conflicts, null, null),
                token());
        sandbox.sleep(Duration.ofHours(1));

        assertThat(eks.addon("vpc-cni").orElseThrow().status()).isEqualTo(status);
        assertThat(sandbox.fleet()
                        .addon("vpc-cni")
                        .orElseThrow()
                        .setting("env.WARM_IP_TARGET")
                        .isPresent())
                .isEqualTo(editStays);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"v1.13.2-eksbuild.1 | {}", "v9.9.9 | {}", "v1.11.4-eksbuild.14 | {colour: red}"})
    void refusesABuildForAnotherVersionAndValuesOutsideTheSchema(String build, String values) {
        start(spec);
        EksPort.AddonRequest request =
                new EksPort.AddonRequest("coredns", Version.parse(build), EksPort.Conflicts.PRESERVE, values, null);

        assertRefused(PortException.Kind.REFUSED, () -> eks.updateAddon(request, token()));
    }

    @Test
    void goesOnAlikeWhetherOrNotItIsSavedAndReadAtEveryStep() {
        start(Scenario.DEMO.spec().autoModeNodes(1));
        hop("1.33");
        sandbox.sleep(Duration.ofMinutes(12));
        roll("apps", "1.33");
        Sandbox copy = sandbox;

        for (int step = 0; step < 30; step++) {
            copy = Sandbox.of(Json.MAPPER.readValue(Json.MAPPER.writeValueAsString(copy.save()), Sandbox.State.class));
            copy.sleep(Duration.ofSeconds(25));
            sandbox.sleep(Duration.ofSeconds(25));
        }

        assertThat(kubeletsOf("apps")).hasSize(6).containsOnly(NEXT);
        assertThat(copy.save()).isEqualTo(sandbox.save());
    }

    @Test
    void aCopyOfASnapshotGivesTheSameSnapshot() {
        start(Scenario.DEMO.spec());
        Target target = new Target.SandboxDir("/sandbox");
        Snapshot original = new Observer(sandbox.ports(), target).snapshot();

        assertThat(new Observer(Sandbox.of(original).ports(), target).snapshot())
                .isEqualTo(original);
    }

    private void start(ClusterSpec cluster) {
        sandbox = Sandbox.of(cluster);
        eks = sandbox.ports().eks();
    }

    private Update hop(String to) {
        return eks.updateClusterVersion(KubeVersion.parse(to), false, token());
    }

    private Update roll(String group, String to) {
        return eks.updateNodegroupVersion(
                new EksPort.NodegroupVersionRequest(group, KubeVersion.parse(to), null, null, false), token());
    }

    private List<String> errorsOf(Update update) {
        sandbox.sleep(Duration.ofHours(2));
        return eks.update(update.subject(), update.id()).errors().stream()
                .map(Issue::code)
                .toList();
    }

    private List<KubeVersion> kubeletsOf(String group) {
        return sandbox.fleet().nodes().stream()
                .filter(node -> node.isIn(group))
                .map(Node::kubelet)
                .toList();
    }

    private RequestToken token() {
        return new RequestToken("token-" + tokens++);
    }

    private static void assertRefused(PortException.Kind kind, Runnable call) {
        assertThat(catchThrowableOfType(PortException.class, call::run).kind()).isEqualTo(kind);
    }
}
