package dev.upshift.lab;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.lab.cluster.LabFleet;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.sandbox.spec.BudgetSpec;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** The packaged tool, with only the least roles, takes a real control plane offline to 1.34 and back to 1.33. */
class OfflineAndBackIT {
    private static final String APPLY = " " + Lab.BRISKLY + " " + Lab.AS_OF;

    private final ClusterSpec shop = ClusterSpec.cluster("shop", "1.31")
            .zones(2)
            .with(GroupSpec.named("general").sizes(1, 4, 2))
            .with(WorkloadSpec.deployment("shop", "web").replicas(3))
            .with(BudgetSpec.named("shop", "web").minAvailable("2"))
            .claim("shop", "disk", ClusterSpec.zone(1))
            .with(WorkloadSpec.deployment("shop", "db").replicas(1).claim("disk"));

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    private Path folder;

    @Test
    void killedAtZeroResumedAndRolledBack() {
        try (Lab lab = Lab.start(shop, folder)) {
            lab.grantRightsToApply();
            Tool tool = lab.tool("operator");

            tool.run("plan upgrade --cluster shop --to 1.34 --strategy offline --save up.json " + Lab.AS_OF)
                    .expect(0);
            try (Tool.Run run = tool.start("apply up.json" + APPLY)) {
                run.await(
                        "the first hop",
                        () -> !lab.updates(UpdateSubject.CLUSTER).isEmpty());
            }
            assertThat(lab.ask(LabFleet::nodes)).isEmpty();
            tool.run("apply up.json" + APPLY).expect(0);
            requireServingAt("1.34", lab);
            assertThat(lab.eks().nodegroup("general").orElseThrow().scaling())
                    .isEqualTo(new Nodegroup.Scaling(1, 4, 2));

            tool.run("check --rollback --cluster shop " + Lab.AS_OF).expect(0);
            tool.run("plan rollback --cluster shop --save back.json " + Lab.AS_OF)
                    .expect(0);
            tool.run("apply back.json" + APPLY).expect(0);
            requireServingAt("1.33", lab);

            tool.run("capacity probe --cluster shop --yes").expect(0);
            assertThat(tool.run("doctor --cluster shop -o json")
                            .expect(0)
                            .json()
                            .path("findings"))
                    .isEmpty();
        }
    }

    private static void requireServingAt(String version, Lab lab) {
        assertThat(lab.controlPlane().serving()).contains(KubeVersion.parse(version));
        assertThat(lab.ask(LabFleet::nodes))
                .hasSize(2)
                .allMatch(node -> node.ready() && node.kubelet().equals(KubeVersion.parse(version)));
    }
}
