package dev.upshift.proof;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.ExitCode;
import dev.upshift.plan.PlanFile;
import dev.upshift.proof.window.Colleague;
import dev.upshift.proof.window.Ending;
import dev.upshift.proof.window.Mishap;
import dev.upshift.proof.window.Shift;
import dev.upshift.store.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** However a run ends, it says what is left, and the command that it prints restores that. */
class AbandonTest {
    @TempDir
    private Path folder;

    @Test
    void aFailureAtZeroNodesSaysThatTheClusterIsDown() {
        Shift shift = new Shift(Shift.WITH_KARPENTER, folder);
        Ending ending =
                shift.applyRefusing("updateClusterVersion", shift.planOffline().toString());

        assertThat(ending.exit()).isEqualTo(ExitCode.FAILED.number());
        assertThat(ending.down()).isTrue();
        assertThat(ending.changes())
                .contains("Node group general is cordoned or scaled to zero. Its desired size was 2.");
        assertThat(shift.cluster.run("upshift doctor --sandbox " + shift.box).words())
                .contains(
                        "Still down because of Upshift: Node group general",
                        "upshift apply --abandon --sandbox " + shift.box);
        shift.cluster.restoreWith(ending.restore().orElseThrow());
    }

    @Test
    void theLastEventAndTheErrorDocumentSayItToo() {
        Shift shift = new Shift(Shift.MANAGED, folder);
        Path plan = shift.planOffline();

        assertThat(shift.applyRefusing("updateClusterVersion", plan + " -o json")
                        .down())
                .isTrue();
        assertThat(folder.resolve("offline.json.journal.jsonl"))
                .content()
                .satisfies(journal -> assertThat(Json.MAPPER
                                .readTree(journal.lines().reduce("", (earlier, later) -> later))
                                .at("/leftBehind/changes/0/outage")
                                .asBoolean())
                        .isTrue());
    }

    @Test
    void aRefusalBeforeTheFirstStepSaysItToo() {
        Shift shift = new Shift(Shift.MANAGED, folder);
        Path plan = shift.goDown();
        assertThat(new Colleague(shift.cluster, new Random(1)).make(Colleague.Edit.NEW_GROUP))
                .isTrue();

        Ending stale = shift.apply(plan.toString());

        assertThat(stale.words()).contains("was added after the plan was made", "--supersede");
        assertThat(stale.down()).isTrue();
        shift.cluster.restoreWith("upshift apply " + shift.plan("next", "--to 1.34") + " --supersede --yes");
    }

    @ParameterizedTest(name = "the Lease is deleted: {0}")
    @ValueSource(booleans = {false, true})
    void itNeedsNoPlanFile(boolean withoutLease) throws IOException {
        Shift shift = new Shift(Shift.WITH_KARPENTER, folder);
        Files.delete(shift.goDown());
        if (withoutLease) {
            shift.sandbox.fleet().deleteLease();
        }

        assertThat(shift.cluster.status().down()).isTrue();
        shift.cluster.restoreWith("upshift apply --abandon --yes --sandbox " + shift.box);
    }

    @Test
    void withNoRecordAtAllItTakesThePlanToRestoreTheCluster() {
        Shift shift = new Shift(Shift.MANAGED, folder);
        Path plan = shift.planOffline();
        Ending paused = shift.cluster.run(
                "upshift apply " + plan + " --yes --until offline/1.34/control-plane",
                Mishap.refusing("create upshift-changes", shift.sandbox));
        assertThat(paused.words()).contains("could not be copied to a Secret");
        shift.sandbox.fleet().deleteLease();

        Ending blind = shift.cluster.run("upshift apply --abandon --yes --sandbox " + shift.box);

        assertThat(blind.exit()).isEqualTo(ExitCode.FAILED.number());
        assertThat(blind.words()).contains("nothing was restored");
        shift.cluster.restoreWith("upshift apply " + plan + " --abandon --yes");
    }

    @Test
    void anotherPlansFileNeedsSupersede() {
        Shift shift = new Shift(Shift.MANAGED, folder);
        Path other = shift.plan("other", "--to 1.34");
        shift.goDown();

        Ending refused = shift.apply(other + " --abandon");

        assertThat(refused.exit()).isEqualTo(ExitCode.BLOCKED.number());
        assertThat(refused.words()).contains("To abandon that plan, add --supersede");
        shift.cluster.restoreWith("upshift apply " + other + " --abandon --supersede --yes");
    }

    @Test
    void withoutAPlanFileAnIdStillLimitsWhichPlanIsGivenUp() {
        Shift shift = new Shift(Shift.MANAGED, folder);
        String id = PlanFile.read(shift.goDown()).id();

        assertThat(shift.apply("--abandon --supersede 000000 --sandbox " + shift.box)
                        .exit())
                .isEqualTo(ExitCode.BLOCKED.number());
        shift.cluster.restoreWith("upshift apply --abandon --yes --supersede " + id + " --sandbox " + shift.box);
    }

    @Test
    void oneRestoreThatFailsHoldsBackNoOther() {
        Shift shift = new Shift(Shift.WITH_KARPENTER, folder);
        Path plan = shift.goDown();

        Ending ending = shift.applyRefusing("scale", plan + " --abandon");

        assertThat(ending.exit()).isEqualTo(ExitCode.FAILED.number());
        assertThat(ending.words()).contains("change-not-restored");
        assertThat(ending.changes())
                .anyMatch(change -> change.contains("karpenter"))
                .noneMatch(change -> change.startsWith("Node"));
        assertThat(shift.world.group("general").scaling().desired()).isEqualTo(2);
        shift.cluster.restoreWith(ending.restore().orElseThrow());
    }

    @Test
    void aPausedAbandonGoesOnAbandoning() {
        Shift shift = new Shift(Shift.MANAGED, folder);
        Path plan = shift.goDown();

        Ending paused = shift.apply(plan + " --abandon", new Mishap(Mishap.Kind.SIGNAL, 3, shift.sandbox));

        assertThat(paused.goOn()).contains("upshift apply " + plan + " --abandon --yes --poll-interval 1m");
        shift.cluster.restoreWith(paused.goOn().orElseThrow());
        assertThat(shift.world.controlPlane()).hasToString("1.33");
    }

    @Test
    void aJournalThatCannotBeWrittenDoesNotKeepTheClusterDown() throws IOException {
        Shift shift = new Shift(Shift.MANAGED, folder);
        Path plan = shift.goDown();
        Path journal = folder.resolve("offline.json.journal.jsonl");
        Files.delete(journal);
        Files.createDirectory(journal);

        assertThat(shift.apply(plan.toString()).down()).isTrue();
        shift.cluster.restoreWith("upshift apply " + plan + " --abandon --yes");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"apply", "apply --abandon", "apply --sandbox box", "apply plan.json --abandon --sandbox box"})
    void itTakesEitherAPlanOrATarget(String words) {
        Ending ending = new Shift(Shift.MANAGED, folder).cluster.run("upshift " + words + " --yes");

        assertThat(ending.exit()).isEqualTo(ExitCode.BAD_INPUT.number());
        assertThat(ending.words()).containsAnyOf("No plan was named", "A plan names its own cluster");
    }
}
