package dev.upshift.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AtomicFilesTest {
    @TempDir
    Path folder;

    @Test
    void replacesAFileWithOneThatOnlyItsOwnerCanRead() throws IOException {
        Path file = Files.writeString(folder.resolve("plan.json"), "old");

        AtomicFiles.write(file, text("new"));

        assertThat(file).hasContent("new");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
        assertThat(folder.toFile().list()).containsExactly("plan.json");
    }

    @Test
    void aDiskThatFillsHalfwayLeavesTheOldFileAndNoOther() throws IOException {
        Path file = Files.writeString(folder.resolve("plan.json"), "old");
        AtomicFiles.Content tooMuch = out -> {
            out.write(new byte[200_000]);
            throw new IOException("No space left on device");
        };

        assertThatThrownBy(() -> AtomicFiles.write(file, tooMuch)).isInstanceOfSatisfying(UpshiftException.class, e -> {
            assertThat(e.problem().reason()).isEqualTo(Reason.WRITE_FAILED);
            assertThat(e.problem().message()).contains("no space left", "unchanged");
            assertThat(e.problem().fix()).startsWith("Free some space");
        });
        assertThat(file).hasContent("old");
        assertThat(folder.toFile().list()).containsExactly("plan.json");
    }

    @Test
    void writesThroughALinkAndKeepsIt() throws IOException {
        Path link = Files.createSymbolicLink(folder.resolve("latest.json"), Path.of("real.json"));

        AtomicFiles.write(link, text("new"));

        assertThat(link).isSymbolicLink();
        assertThat(folder.resolve("real.json")).hasContent("new");
    }

    @Test
    void aPathThatCannotBeAFileIsBadUsage() throws IOException {
        Path loop = Files.createSymbolicLink(folder.resolve("loop"), Path.of("loop"));

        assertThatThrownBy(() -> AtomicFiles.write(folder, text("x"))).hasMessageContaining("it is a folder");
        assertThatThrownBy(() -> AtomicFiles.write(folder.resolve("a/b"), text("x")))
                .hasMessageContaining("does not exist");
        assertThatThrownBy(() -> AtomicFiles.write(loop, text("x"))).hasMessageContaining("loop");
    }

    @Test
    void ofManyWritersOfOneBackupExactlyOneWins() throws IOException {
        Path file = folder.resolve("backup.json");

        List<Integer> winners = IntStream.range(0, 16)
                .parallel()
                .filter(writer -> AtomicFiles.writeOnce(file, text("writer " + writer)))
                .boxed()
                .toList();

        assertThat(winners).hasSize(1);
        assertThat(file).hasContent("writer " + winners.get(0));
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
        assertThat(folder.toFile().list()).containsExactly("backup.json");
    }

    private static AtomicFiles.Content text(String text) {
        return out -> out.write(text.getBytes(StandardCharsets.UTF_8));
    }
}
