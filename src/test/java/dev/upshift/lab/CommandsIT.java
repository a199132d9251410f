package dev.upshift.lab;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.app.Permissions;
import dev.upshift.formats.Schemas;
import dev.upshift.lab.aws.wire.AwsError;
import dev.upshift.lab.cluster.Api;
import dev.upshift.lab.cluster.Authority;
import dev.upshift.lab.cluster.KubeconfigFile;
import dev.upshift.lab.tool.Tool;
import dev.upshift.model.DefaultAddon;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.sandbox.spec.AddonSpec;
import dev.upshift.sandbox.spec.BudgetSpec;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Every other command through the real adapters, under the least roles, and with bad input. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class CommandsIT {
    private static final String PLAN = "plan upgrade --cluster shop --to 1.34 --save plan.json";

    private Lab lab;
    private Tool tool;

    @BeforeAll
    void startLab(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path folder) {
        lab = Lab.start(
                ClusterSpec.cluster("shop", "1.33")
                        .with(GroupSpec.named("general").launchTemplate())
                        .with(AddonSpec.selfManaged(DefaultAddon.VPC_CNI)
                                .version("v1.19.2-eksbuild.1")
                                .setting("env.WARM_IP_TARGET", "5"))
                        .with(WorkloadSpec.deployment("shop", "web"))
                        .with(BudgetSpec.named("shop", "web")),
                folder);
        lab.grant(new Permissions.Need(true, true, List.of()));
    }

    @BeforeEach
    void beAReader(TestInfo test) {
        lab.aws().faults().clear();
        lab.aws().tokenReviews().tokenLife(Duration.ofMinutes(15));
        lab.aws().tokenReviews().groups("upshift-read");
        tool = lab.tool(test.getTestMethod().orElseThrow().getName());
    }

    @AfterAll
    void stopLab() {
        if (lab != null) {
            lab.close();
        }
    }

    @Test
    void aSnapshotPlansAsTheClusterDoesAndBecomesASandboxThatCanBeUpgraded() {
        tool.run("snapshot --cluster shop --save shop.json").expect(0);
        JsonNode live = tool.run("plan upgrade --cluster shop --to 1.35 -o json")
                .expect(0)
                .json();
        JsonNode saved = tool.run("plan upgrade --snapshot shop.json --to 1.35 -o json")
                .expect(0)
                .json();
        assertThat(saved.path("steps")).isNotEmpty().isEqualTo(live.path("steps"));

        tool.run("sandbox create copy --from shop.json").expect(0);
        tool.run("plan upgrade --sandbox copy --to 1.35 --save plan.json").expect(0);
        tool.run("apply plan.json --yes --all-stages").expect(0);

        assertThat(tool.run("status --sandbox copy -o json")
                        .json()
                        .path("version")
                        .asString())
                .isEqualTo("1.35");
        assertThat(lab.updates(UpdateSubject.CLUSTER)).isEmpty();
    }

    @Test
    void addonsAreAdoptedWithTheirSettingsAndABackupButNotByAReader() throws IOException {
        tool.run("plan addons --cluster shop --save plan.json").expect(0);
        assertThat(tool.run("apply plan.json " + Lab.BRISKLY).expect(3).err()).contains("permission-denied", "leases");

        lab.aws().tokenReviews().groups("upshift-read", "upshift-apply");
        tool.run("apply plan.json " + Lab.BRISKLY).expect(0);

        assertThat(lab.eks().addon("vpc-cni").orElseThrow().configurationValues())
                .contains("\"WARM_IP_TARGET\":\"5\"");
        try (Stream<Path> backups = Files.list(tool.folder().resolve("plan.json.backups"))) {
            assertThat(backups).isNotEmpty().allSatisfy(backup -> {
                assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(backup)))
                        .isEqualTo("rw-------");
                assertThat(Schemas.violations(Files.readString(backup))).isEmpty();
            });
        }
        assertThat(lab.controlPlane().api().list("/api/v1/namespaces/kube-system/secrets"))
                .anyMatch(secret -> Api.name(secret).startsWith("upshift-backup-"));
        tool.run(Lab.VERIFY + " --cluster shop").expect(0);
    }

    @Test
    void aRunOutlivesItsTokenASignalPausesItAndUnlockFreesADeadRunsLock() {
        lab.aws().tokenReviews().tokenLife(Duration.ofSeconds(4));
        lab.aws().tokenReviews().groups("upshift-read", "upshift-apply");
        tool.run(PLAN).expect(0);
        for (String change : List.of("eks:CreateAddon", "eks:UpdateAddon", "eks:UpdateClusterVersion")) {
            lab.aws().faults().fail(change, 10_000, new AwsError(409, "ResourceInUseException", "busy"));
        }

        try (Tool.Run run = tool.start("apply plan.json " + Lab.BRISKLY)) {
            run.await("the refusal", () -> run.process().logTail().contains("still busy"));
            run.await(
                    "a token to expire",
                    () -> lab.aws().tokenReviews().refusals().contains("the token has expired"));
            run.process().terminate();
            assertThat(run.result().expect(5).out()).contains("Stopped on request");
        }
        try (Tool.Run run = tool.start("apply plan.json " + Lab.BRISKLY)) {
            run.await("the refusal", () -> run.process().logTail().contains("still busy"));
        }

        assertThat(tool.run("status --cluster shop").expect(0).out())
                .contains("held by", "upgrade shop from 1.33 to 1.34");
        tool.run("unlock --cluster shop").expect(2);
        tool.run("unlock --cluster shop --yes").expect(0);
        JsonNode status = tool.run("status --cluster shop -o json").json();
        assertThat(status.has("lock")).isFalse();
        assertThat(status.has("unfinishedPlan")).isTrue();
        tool.run("apply plan.json --abandon " + Lab.BRISKLY).expect(0);
    }

    @Test
    void aMissingClusterRegionOrCredentialsIsBadInput() {
        assertThat(reasonOf(tool.run("status --cluster other -o json").expect(2)))
                .isEqualTo("no-such-cluster");
        assertThat(reasonOf(without("AWS_REGION", "AWS_DEFAULT_REGION")
                        .runAlone("status --cluster shop -o json")
                        .expect(2)))
                .isEqualTo("no-region");
        assertThat(reasonOf(without("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY")
                        .runAlone("status --cluster shop -o json")
                        .expect(2)))
                .isEqualTo("no-credentials");
    }

    @Test
    void aDeniedCallNamesItsPermissionAndOnlyAnEssentialOneStopsPlanning() {
        lab.aws().faults().deny("eks:ListInsights");
        assertThat(tool.run(PLAN).expect(4).out()).contains("eks:ListInsights");
        assertThat(tool.folder().resolve("plan.json")).exists();

        lab.aws().faults().deny("eks:ListNodegroups");
        assertThat(tool.run("plan addons --cluster shop --save other.json")
                        .expect(4)
                        .err())
                .contains("eks:ListNodegroups");
        assertThat(tool.folder().resolve("other.json")).doesNotExist();
    }

    @Test
    void credentialsThatRanOutSayToTryAgain() {
        lab.aws().faults().expireCredentials();

        assertThat(reasonOf(tool.run(PLAN + " -o json").expect(6))).isEqualTo("credentials-expired");
    }

    @Test
    void anEndpointThatCannotBeReachedSaysHowToTunnel() throws IOException {
        try (ServerSocket deaf = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String address = "https://127.0.0.1:" + deaf.getLocalPort();
            lab.aws()
                    .faults()
                    .edit(
                            "eks:DescribeCluster",
                            answer -> answer.withObject("/cluster").put("endpoint", address));
        }

        assertThat(tool.run(PLAN).expect(4).err()).contains("--kubeconfig").doesNotContain("Exception");
    }

    @Test
    void anotherClustersKubeconfigIsRefused() {
        Authority stranger = new Authority();
        tool.folder().toFile().mkdirs();
        Path kubeconfig = KubeconfigFile.write(
                tool.folder().resolve("other"),
                KubeconfigFile.cluster(lab.controlPlane().endpoint(), stranger),
                KubeconfigFile.user(stranger.issue("CN=someone")));

        assertThat(reasonOf(tool.run(PLAN + " -o json --kubeconfig", kubeconfig).expect(3)))
                .isEqualTo("wrong-cluster");
    }

    private Tool without(String... variables) {
        Map<String, String> environment = new HashMap<>(tool.environment());
        environment.keySet().removeAll(List.of(variables));
        return new Tool(tool.folder(), environment);
    }

    private static String reasonOf(Tool.Result result) {
        return result.json().path("reason").asString();
    }
}
