package dev.upshift.run.lock;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.observe.NoteReader;
import dev.upshift.proof.window.Shift;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A damaged copy of the Lease state counts as a missing one. */
class NoteCopyTest {
    private Shift shift;

    @BeforeEach
    void createCluster(@TempDir Path folder) {
        shift = new Shift(Shift.MANAGED, folder);
    }

    static List<String> damagedCopies() {
        return List.of(
                "{\"formatVersion\": 1, \"brackets\": [",
                "[]",
                "{\"brackets\": [null]}",
                "{\"brackets\": [{\"restore\": {\"type\": \"release-capacity\", \"nodegroup\": \"general\"}}]}",
                "{\"brackets\": [{\"plan\": \"a\", \"close\": \"b\", \"restore\": {\"type\": \"verify\"}}]}");
    }

    @ParameterizedTest
    @MethodSource("damagedCopies")
    void applyGoesOnAndWritesAGoodCopy(String damaged) {
        addCopy(damaged);

        shift.goDown();
        shift.sandbox.fleet().deleteLease();

        assertThat(shift.cluster.status().down()).isTrue();
        shift.cluster.restoreWith("upshift apply --abandon --yes --sandbox " + shift.box);
    }

    @ParameterizedTest
    @MethodSource("damagedCopies")
    void abandonGoesByTheLease(String damaged) {
        shift.goDown();
        addCopy(damaged);

        shift.cluster.restoreWith("upshift apply --abandon --yes --sandbox " + shift.box);
        assertThat(shift.world.group("general").scaling().desired()).isEqualTo(2);
    }

    @ParameterizedTest
    @MethodSource("damagedCopies")
    void withoutTheLeaseAbandonComparesTheClusterWithThePlan(String damaged) {
        Path plan = shift.goDown();
        addCopy(damaged);
        shift.sandbox.fleet().deleteLease();

        shift.cluster.restoreWith("upshift apply " + plan + " --abandon --yes");
        assertThat(shift.world.group("general").scaling().desired()).isEqualTo(2);
    }

    @Test
    void aCopyOfANewerReleaseIsNotDamaged() {
        Path plan = shift.planOffline();
        addCopy("{\"formatVersion\": 99, \"brackets\": [{}]}");

        assertThat(shift.cluster.run("upshift apply " + plan + " --yes").words())
                .contains("A newer release of Upshift");
    }

    @Test
    void aCopyWithoutChangesIsLeftOutOfASnapshot() {
        addCopy("{\"formatVersion\": 1, \"plan\": {\"digest\": \"abc\", \"begun\": true}, \"brackets\": []}");

        assertThat(NoteReader.of(shift.sandbox.ports()).text()).isEmpty();
    }

    private void addCopy(String text) {
        int count = NoteReader.of(shift.sandbox.ports()).countCopies();
        shift.sandbox.ports().backups().create(NoteReader.nameOfCopy(count + 1), text);
    }
}
