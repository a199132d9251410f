package dev.upshift.release;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.cli.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Giant Swarm's own releases, where {@code UPSHIFT_RELEASES} names a folder of pairs and their {@code changelogs}. */
@EnabledIfEnvironmentVariable(named = "UPSHIFT_RELEASES", matches = ".+")
class PublishedNotesTest {
    private static final Path DATA = Path.of(Objects.requireNonNullElse(System.getenv("UPSHIFT_RELEASES"), ""));

    static List<Path> pairs() throws IOException {
        try (Stream<Path> folders = Files.list(DATA)) {
            return folders.filter(folder -> Files.exists(folder.resolve("expected.tsv")))
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("pairs")
    void changesAndEntriesAreThePublishedOnes(Path pair, @TempDir Path folder) throws IOException {
        Shell shell = new Shell(folder);
        Object[] arguments = {pair.resolve("from"), pair.resolve("to"), "--changelogs", DATA.resolve("changelogs")};

        assertThat(shell.run("release diff -o json", arguments)
                        .expect(0)
                        .json()
                        .path("changes")
                        .valueStream()
                        .map(change -> change.path("name").asString() + "\t"
                                + change.path("from").asString("-") + "\t"
                                + change.path("to").asString("-")))
                .containsExactlyInAnyOrderElementsOf(Files.readAllLines(pair.resolve("expected.tsv")).stream()
                        .skip(1)
                        .toList());
        assertThat(entriesOf(shell.run("release diff", arguments).expect(0).out()))
                .isNotEmpty()
                .isEqualTo(entriesOf(Files.readString(pair.resolve("to/README.md"))));
    }

    /** Each with its component, compare link and category. */
    private static List<String> entriesOf(String notes) {
        List<String> entries = new ArrayList<>();
        String component = "";
        String category = "";
        for (String line : notes.lines().toList()) {
            if (line.startsWith("#### ")) {
                category = line;
            } else if (line.startsWith("#")) {
                component = line.replaceFirst(" \\[.*]", "");
                category = "";
            } else if (!category.isEmpty() && !line.isBlank()) {
                entries.add(component + " " + category + " " + line);
            }
        }
        return entries;
    }
}
