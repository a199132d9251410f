package dev.upshift.lab;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.lab.cluster.Api;
import dev.upshift.lab.tool.Tool;
import dev.upshift.model.aws.ec2.SelfManagedGroup;
import dev.upshift.model.kube.Service;
import dev.upshift.sandbox.fleet.Extras;
import dev.upshift.sandbox.spec.BudgetSpec;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * The packaged tool, with only the least roles, replaces the nodes that EKS cannot roll. Each command has its own
 * process, so that nothing can pass only because an earlier command ran in the same JVM.
 */
class ReplaceIT {
    private final ClusterSpec shop = ClusterSpec.cluster("shop", "1.32")
            .zones(2)
            .with(GroupSpec.named("old").amazonLinux2())
            .scalingGroup("own", 2)
            .with(WorkloadSpec.deployment("shop", "web").replicas(3))
            .with(BudgetSpec.named("shop", "web").minAvailable("2"))
            .with(new Extras(
                    List.of(),
                    List.of(new Service("shop", "web", Map.of("app", "web"), List.of())),
                    false,
                    List.of(),
                    List.of()));

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    private Path folder;

    @Test
    void anUpgradeReplacesAmazonLinux2AndRollsASelfManagedGroup() throws IOException {
        try (Lab lab = Lab.start(shop, folder)) {
            lab.grantRightsToApply();
            Api api = lab.controlPlane().api();
            Tool tool = lab.tool("operator");
            Files.createDirectories(tool.folder());
            Files.writeString(
                    tool.folder().resolve("upshift.yaml"), "scalingGroups: {own: {launchTemplateVersions: {1.33: 2}}}");
            tool.runAlone("plan upgrade --cluster shop --to 1.33 --replace-nodegroup old --save plan.json " + Lab.AS_OF)
                    .expect(0);

            try (ReadyEndpoints web = new ReadyEndpoints(api, "shop", "web")) {
                tool.runAlone("apply plan.json --all-stages " + Lab.BRISKLY + " " + Lab.AS_OF)
                        .expect(0);

                assertThat(web.fewest()).isGreaterThanOrEqualTo(2);
            }
            tool.runAlone(Lab.VERIFY + " --cluster shop --plan plan.json " + Lab.AS_OF)
                    .expect(0);
            assertThat(lab.eks().nodegroupNames()).containsExactly("old-al2023");
            SelfManagedGroup own = lab.autoScaling().selfManagedGroup("own").orElseThrow();
            assertThat(own.scaling().max()).isEqualTo(2);
            assertThat(own.instances())
                    .extracting(SelfManagedGroup.Member::templateVersion)
                    .containsExactly(2L, 2L);
            assertThat(api.list("/api/v1/nodes"))
                    .extracting(
                            node -> node.at("/status/nodeInfo/kubeletVersion").asString())
                    .hasSize(4)
                    .allMatch(kubelet -> kubelet.startsWith("v1.33."));
        }
    }
}
