package dev.upshift.manifest;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.upshift.cli.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Public manifests, which are other people's and so not in the repository. {@code UPSHIFT_CORPUS} names their folder. */
class CorpusTest {
    private Path corpus;

    @BeforeEach
    void findTheCorpus() {
        corpus = Path.of(requireNonNullElse(System.getenv("UPSHIFT_CORPUS"), "no-corpus"))
                .toAbsolutePath();
        assumeTrue(
                Files.exists(corpus.resolve("expected.tsv")), "UPSHIFT_CORPUS names no folder with an expected.tsv.");
    }

    @Test
    void findsEveryExpectedRowAndNoOther() throws IOException {
        Set<String> unparsable = rows("unparsable.tsv").stream()
                .map(row -> "./" + row.split("\t")[0])
                .collect(toSet());

        JsonNode result =
                new Shell(corpus).run("scan . --to 1.36 -o json").expect(3).json();

        assertThat(result.path("findings")
                        .valueStream()
                        .filter(finding -> finding.path("rule").asString().equals("removed-api"))
                        .filter(finding ->
                                !unparsable.contains(finding.at("/source/file").asString()))
                        .map(finding -> Stream.of(
                                        "/source/file",
                                        "/source/line",
                                        "/object/apiVersion",
                                        "/object/kind",
                                        "/object/name",
                                        "/removedIn")
                                .map(field -> finding.at(field).asString())
                                .collect(joining("\t"))
                                .substring("./".length())))
                .containsExactlyInAnyOrderElementsOf(rows("expected.tsv"));
        assertThat(result.path("unread")).isEmpty();
    }

    private List<String> rows(String table) throws IOException {
        return Files.readAllLines(corpus.resolve(table)).stream().skip(1).toList();
    }
}
