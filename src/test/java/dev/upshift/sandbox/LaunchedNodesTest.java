package dev.upshift.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.aws.GroupDetail;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.Status;
import dev.upshift.model.aws.UpdateConfig;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Taint;
import dev.upshift.port.KubePort;
import dev.upshift.port.RequestToken;
import dev.upshift.sandbox.spec.Blueprint;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** What the nodes have that a managed node group launches. */
class LaunchedNodesTest {
    private static final Taint DEDICATED = new Taint("dedicated", "shop", Taint.Effect.NO_SCHEDULE);
    private static final Taint FROM_USER_DATA = new Taint("example.com/slow-disk", "", Taint.Effect.PREFER_NO_SCHEDULE);
    private final Sandbox sandbox = Sandbox.of(ClusterSpec.cluster("shop", "1.32")
            .with(GroupSpec.named("system"))
            .with(GroupSpec.named("apps")
                    .nodes(3)
                    .version("1.31")
                    .instanceType("c6i.2xlarge")
                    .launchTemplate()
                    .label("team", "shop")
                    .taint("dedicated", "shop")));
    private final KubePort.Writer kube = sandbox.ports().kube();

    @Test
    void aNewNodeHasNothingThatWasPutOnTheOthersWhileTheyRan() {
        List<String> old = nodesOf("apps").stream().map(Node::name).toList();
        Set<String> labelsAtLaunch = nodesOf("apps").get(0).labels().keySet();
        markAll(old);
        sandbox.model().autoscale("apps", 4);
        sandbox.sleep(Duration.ofMinutes(5));
        assertThat(nodesOf("apps"))
                .filteredOn(node -> !old.contains(node.name()))
                .singleElement()
                .satisfies(node -> {
                    assertThat(node.labels()).containsOnlyKeys(labelsAtLaunch);
                    assertThat(node.taints()).containsExactly(DEDICATED);
                    assertThat(node.cordoned()).isFalse();
                });
    }

    @Test
    void aCreatedGroupHasItsOwnSettingsAndWhatItsLaunchTemplateAdds() {
        List<String> old = nodesOf("apps").stream().map(Node::name).toList();
        old.forEach(name -> kube.relabel(name, Map.of("example.com/from-user-data", "yes"), List.of()));
        kube.setTaint(old, FROM_USER_DATA, true);
        markAll(old);
        Nodegroup apps = sandbox.ports().eks().nodegroup("apps").orElseThrow();
        KubeVersion version = KubeVersion.parse("1.32");
        sandbox.ports()
                .eks()
                .createNodegroup(
                        new Nodegroup(
                                "copy",
                                Status.ACTIVE,
                                version,
                                null,
                                apps.amiType(),
                                apps.instanceTypes(),
                                apps.market(),
                                apps.subnetIds().subList(1, 3),
                                new Nodegroup.Scaling(2, 2, 2),
                                UpdateConfig.EKS_DEFAULT,
                                apps.launchTemplate(),
                                Map.of("purpose", "trial"),
                                List.of(),
                                List.of()),
                        GroupDetail.of("copy", Blueprint.NODE_ROLE, Map.of()),
                        new RequestToken("copy"));
        sandbox.sleep(Duration.ofMinutes(5));

        assertThat(nodesOf("copy"))
                .extracting(node -> node.labels().get(Node.ZONE_LABEL))
                .containsExactlyInAnyOrder("us-west-2b", "us-west-2c");
        String newest = sandbox.ports().eks().nodegroup("system").orElseThrow().releaseVersion();
        assertThat(nodesOf("copy")).allSatisfy(node -> {
            assertThat(node.kubelet()).isEqualTo(version);
            assertThat(sandbox.save().kubernetes().amiReleases()).containsEntry(node.name(), newest);
            assertThat(node.labels())
                    .containsEntry("purpose", "trial")
                    .containsEntry("example.com/from-user-data", "yes")
                    .containsEntry(Node.INSTANCE_TYPE_LABEL, "c6i.2xlarge")
                    .doesNotContainKeys("team", Node.CANARY_MARK, Node.CORDON_MARK);
            assertThat(node.taints()).containsExactly(FROM_USER_DATA);
        });
    }

    private void markAll(List<String> nodes) {
        kube.cordon(nodes, "plan");
        kube.setTaint(nodes, Taint.NOT_CANARY, true);
        kube.setTaint(
                nodes, new Taint("DeletionCandidateOfClusterAutoscaler", "1", Taint.Effect.PREFER_NO_SCHEDULE), true);
        for (String name : nodes) {
            kube.setCanaryMark(name, true);
            kube.relabel(name, Map.of(Node.DRAIN_MARK, "true", Node.UNBALANCED_LABEL, "true"), List.of());
        }
    }

    private List<Node> nodesOf(String group) {
        return sandbox.fleet().nodes().stream().filter(node -> node.isIn(group)).toList();
    }
}
