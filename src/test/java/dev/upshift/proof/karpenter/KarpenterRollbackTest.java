package dev.upshift.proof.karpenter;

import static dev.upshift.proof.karpenter.KarpenterDriftTest.CLASS;
import static dev.upshift.proof.karpenter.KarpenterDriftTest.POOL;
import static dev.upshift.proof.karpenter.KarpenterDriftTest.cluster;
import static dev.upshift.proof.karpenter.KarpenterDriftTest.nodeClass;
import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.Owner;
import dev.upshift.model.controller.AmiChoice;
import dev.upshift.model.controller.NodePool;
import dev.upshift.model.settings.Settings;
import dev.upshift.plan.ControllerChange;
import dev.upshift.proof.controller.ControllersTest;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.ControllerSpec;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KarpenterRollbackTest {
    @TempDir
    private Path folder;

    @Test
    void aRollbackKeepsACustomFamilyAndLeavesAnEmptyGpuPoolsClassAlone() {
        NodePool gpus = new NodePool(
                "gpus",
                Owner.UPSHIFT,
                "default",
                true,
                true,
                List.of(),
                List.of(),
                null,
                null,
                null,
                List.of(),
                null,
                List.of(NodePool.Mark.ACCELERATORS));

        assertThat(amisInRollback(cluster(POOL, nodeClass("Custom", "al2023@latest"))))
                .extracting(AmiChoice::family)
                .containsExactly("Custom", "Custom");
        assertThat(amisInRollback(ControllersTest.cluster(
                        "1.33",
                        ControllerSpec.karpenter("1.9.2", "system")
                                .with(POOL, CLASS)
                                .with(gpus, CLASS))))
                .isEmpty();
    }

    private List<AmiChoice> amisInRollback(ClusterSpec cluster) {
        Trial up = Trial.of(cluster, "1.34", Settings.DEFAULTS, folder);
        up.finish();
        return Trial.planning(up.sandbox.ports(), Settings.DEFAULTS)
                .rollback(null)
                .plan()
                .actions(ControllerChange.SetAmis.class)
                .map(ControllerChange.SetAmis::to)
                .toList();
    }
}
