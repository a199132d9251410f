package dev.upshift.proof.offline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.ExitCode;
import dev.upshift.model.KubeVersion;
import dev.upshift.proof.window.Ending;
import dev.upshift.proof.window.Shift;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code --deadline} protects a maintenance window, so it must never be the cause of an open-ended outage. */
class OutageDeadlineTest {
    @TempDir
    private Path folder;

    @Test
    void anOutageThatDoesNotFitIsNotStarted() {
        Shift shift = new Shift(Shift.MANAGED, folder);
        Ending ending = shift.apply(shift.planOffline() + " --deadline 15m");

        assertThat(ending.exit()).isEqualTo(ExitCode.PAUSED.number());
        assertThat(ending.words()).contains("starts an outage only if it can end before the deadline");
        assertThat(shift.cluster.monitor.changesMade()).isEmpty();
    }

    @Test
    void anOutageThatFitsRunsToItsEnd() {
        Shift shift = new Shift(Shift.WITH_KARPENTER, folder);

        assertThat(shift.apply(shift.planOffline() + " --deadline 3h").exit()).isZero();
        shift.cluster.requireServing();
    }

    @Test
    void aResumedOutageThatNoLongerFitsIsEndedAndCanBeStartedAgain() {
        Shift shift = new Shift(Shift.MANAGED, folder);
        Path plan = shift.goDown();

        Ending ending = shift.apply(plan + " --deadline 2m");

        assertThat(ending.exit()).isEqualTo(ExitCode.PAUSED.number());
        assertThat(ending.changes()).isEmpty();
        assertThat(shift.world.controlPlane()).hasToString("1.33");
        shift.cluster.requireServing();

        shift.cluster.restoreWith(ending.goOn().orElseThrow());
        assertThat(shift.world.kubelets().values()).containsOnly(KubeVersion.parse("1.34"));
    }

    @Test
    void aDeadlineThatHasPassedHoldsBackNoRestoringStep() {
        Shift shift = new Shift(Shift.WITH_KARPENTER, folder);
        Path plan = shift.planOffline();
        shift.apply(plan + " --until offline/1.34/control-plane");

        Ending ending = shift.apply(plan + " --deadline 1s");

        assertThat(ending.down()).isFalse();
        assertThat(shift.world.group("general").scaling().desired()).isEqualTo(2);
    }

    @Test
    void abandoningIgnoresTheDeadline() {
        Shift shift = new Shift(Shift.MANAGED, folder);

        shift.cluster.restoreWith("upshift apply " + shift.goDown() + " --abandon --deadline 1s --yes");
    }
}
