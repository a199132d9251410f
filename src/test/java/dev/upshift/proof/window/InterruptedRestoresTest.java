package dev.upshift.proof.window;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.plan.PlanFile;
import dev.upshift.plan.StepId;
import dev.upshift.port.RequestToken;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Rare orders of events, which the quick set of maintenance windows does not reach. */
class InterruptedRestoresTest {
    @TempDir
    private Path folder;

    @Test
    void aTestNodeIsNotTakenForTheSizeToRestore() {
        Shift shift = new Shift(Shift.MANAGED, folder);
        Path plan = shift.plan("plan", "--to 1.35 --strategy offline --test-node-after 1.34 --test-node-group general");
        shift.apply(plan + " --until offline/1.34/test-node/up");
        shift.apply(plan + " --abandon", new Mishap(Mishap.Kind.KILL, 1, shift.sandbox));

        shift.cluster.restoreWith("upshift apply " + plan + " --yes --poll-interval 1m");

        assertThat(shift.world.group("general").scaling()).isEqualTo(new Nodegroup.Scaling(1, 5, 2));
    }

    @Test
    void theAliasComesBackOnlyAfterARunningRollbackHasEnded() {
        Shift shift = new Shift(Shift.WITH_KARPENTER, folder);
        Path rollback = planRollback(shift);
        List<StepId> before = PlanFile.read(rollback)
                .plan()
                .step(new StepId("rollback/control-plane"))
                .orElseThrow()
                .needs();
        before.forEach(step -> shift.apply(rollback + " --until " + step));
        shift.sandbox.ports().eks().updateClusterVersion(KubeVersion.parse("1.33"), true, new RequestToken("rollback"));

        shift.cluster.restoreWith("upshift apply --abandon --yes --sandbox " + shift.box);
        shift.sandbox.sleep(Duration.ofMinutes(1));

        assertThat(shift.world.isUpdating(UpdateSubject.CLUSTER)).isFalse();
        assertThat(shift.world.kubelets().values()).containsOnly(KubeVersion.parse("1.33"));
    }

    @Test
    void aRollbackThatStartsAgainSelectsTheOlderAmisAgain() {
        Shift shift = new Shift(Shift.WITH_KARPENTER, folder);
        Path rollback = planRollback(shift);
        shift.apply(rollback + " --until rollback/karpenter/burst");
        shift.apply(rollback + " --abandon");
        shift.cluster.monitor.startOver();

        Ending ending = shift.apply(rollback + " --until rollback/karpenter/burst");

        assertThat(ending.changes()).anyMatch(change -> change.contains("EC2NodeClass"));
    }

    @Test
    void theCopyKnowsWhichPlanHasTakenTheChangesOver() {
        Shift shift = new Shift(Shift.WITH_KARPENTER, folder);
        shift.apply(shift.plan("old", "--to 1.34") + " --until 1.34/karpenter/burst/hold");
        Path next = shift.plan("next", "--to 1.35");
        shift.apply(next + " --supersede --deadline 1s");
        shift.sandbox.fleet().deleteLease();

        shift.cluster.restoreWith("upshift apply " + next + " --abandon --yes");
    }

    private Path planRollback(Shift shift) {
        assertThat(shift.apply(shift.plan("up", "--to 1.34").toString()).exit()).isZero();
        Path file = folder.resolve("back.json");
        assertThat(shift.cluster
                        .run("upshift plan rollback --sandbox " + shift.box + " --save " + file)
                        .exit())
                .isZero();
        shift.cluster.monitor.startOver();
        shift.cluster.monitor.allow(false, true);
        return file;
    }
}
