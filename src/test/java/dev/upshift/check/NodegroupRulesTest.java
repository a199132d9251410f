package dev.upshift.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.upshift.check.eks.EksInsight;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Severity;
import dev.upshift.model.aws.Insight;
import dev.upshift.model.aws.Issue;
import dev.upshift.port.EksPort;
import dev.upshift.port.RequestToken;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.spec.ClusterSpec;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodegroupRulesTest {
    @ParameterizedTest
    @CsvSource({
        "NodeCreationFailure, blocker",
        "AccessDenied, blocker",
        "Ec2LaunchTemplateVersionMismatch, warning",
        "ClusterUnreachable, warning"
    })
    void aDegradedGroupBlocksWhereEksRefusesItsUpdate(String code, String severity) {
        Scene scene = Scene.of(Scene.shop())
                .set("/eks/nodegroups/0/status", "degraded")
                .add("/eks/nodegroups/0/healthIssues", new Issue(code, "", List.of()));
        EksPort.Writer eks = Sandbox.of(scene.snapshot()).ports().eks();

        Throwable refusal = catchThrowable(() -> eks.updateNodegroupVersion(
                new EksPort.NodegroupVersionRequest("general", null, null, null, false), new RequestToken("update")));

        assertThat(Scene.verdicts(scene.beforeReplacement())).containsExactly(severity + " nodegroup-unhealthy");
        assertThat(refusal != null).isEqualTo(severity.equals("blocker"));
    }

    @ParameterizedTest
    @CsvSource({"1.31, 1.32, WARNING", "1.32, 1.33, BLOCKER"})
    void theAmazonLinux2InsightBlocksOnlyAVersionWithoutThoseAmis(String from, String to, Severity severity) {
        Scene scene = Scene.of(ClusterSpec.cluster("shop", from))
                .set("/eks/insights", "[]")
                .add("/eks/insights", failing("Amazon Linux 2 compatibility", to, List.of(), List.of()));

        assertThat(scene.beforeUpgrade())
                .filteredOn(finding -> finding.rule().text().equals("eks-insight"))
                .extracting(Finding::severity)
                .containsExactly(severity);
    }

    @Test
    void anAddonInsightIsJudgedByTheResourcesThatFail() {
        List<String> coredns = List.of("arn:aws:eks:us-west-2:111122223333:addon/shop/coredns/0a1b");
        ProjectedVersions updatesCoredns = ProjectedVersions.updating(Set.of("coredns"));
        ProjectedVersions updatesCni = ProjectedVersions.updating(Set.of("vpc-cni"));
        String name = "EKS add-on version compatibility";

        assertThat(EksInsight.isCheckedByUpshift(
                        failing(name, "1.36", coredns, List.of("coredns", "vpc-cni")), updatesCoredns))
                .isTrue();
        assertThat(EksInsight.isCheckedByUpshift(failing(name, "1.36", coredns, List.of()), updatesCoredns))
                .isTrue();
        assertThat(EksInsight.isCheckedByUpshift(failing(name, "1.36", coredns, List.of("vpc-cni")), updatesCni))
                .isFalse();
    }

    private static Insight failing(String name, String version, List<String> resources, List<String> addons) {
        return new Insight(
                "id",
                name,
                Insight.Category.UPGRADE_READINESS,
                KubeVersion.parse(version),
                Insight.State.ERROR,
                "",
                "",
                null,
                resources,
                addons,
                List.of());
    }
}
