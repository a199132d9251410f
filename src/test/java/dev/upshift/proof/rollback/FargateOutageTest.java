package dev.upshift.proof.rollback;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.ExitCode;
import dev.upshift.model.KubeVersion;
import dev.upshift.proof.window.Ending;
import dev.upshift.proof.window.Shift;
import dev.upshift.proof.window.WindowCluster;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A rollback stops the pods on Fargate while the control plane changes, which is an outage like any other. */
class FargateOutageTest {
    @TempDir
    private Path folder;

    private Shift shift;
    private Path rollback;

    @BeforeEach
    void upgradeAndPlanTheRollback() {
        shift = new Shift(
                new WindowCluster(KubeVersion.parse("1.33"), false, false, false, true, false, false), folder);
        assertThat(shift.apply(shift.plan("up", "--to 1.34").toString()).exit()).isZero();
        rollback = folder.resolve("back.json");
        Ending planned = shift.cluster.run(
                "upshift plan rollback --allow-restart jobs/worker --sandbox " + shift.box + " --save " + rollback);
        assertThat(planned.exit()).as(planned.output()).isZero();
        shift.cluster.monitor.startOver();
        shift.cluster.monitor.allow(false, true);
    }

    @Test
    void aRefusedRollbackSaysWhichWorkloadsAreStopped() {
        Ending ending = shift.applyRefusing("updateClusterVersion", rollback.toString());

        assertThat(ending.down()).isTrue();
        assertThat(ending.changes())
                .containsExactly("Deployment jobs/worker is scaled to zero. Its replica count was 1.");
        shift.cluster.restoreWith(ending.restore().orElseThrow());
    }

    @Test
    void noWorkloadIsStoppedIfTheRollbackDoesNotFitTheDeadline() {
        Ending ending = shift.apply(rollback + " --deadline 12m");

        assertThat(ending.exit()).isEqualTo(ExitCode.PAUSED.number());
        assertThat(shift.cluster.monitor.changesMade()).noneMatch(change -> change.contains("replicas of"));
    }
}
