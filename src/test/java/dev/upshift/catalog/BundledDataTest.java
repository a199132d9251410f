package dev.upshift.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.store.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class BundledDataTest {
    static List<Path> files() throws IOException {
        try (Stream<Path> files = Files.list(Path.of("src/main/resources/dev/upshift/catalog"))) {
            return files.toList();
        }
    }

    @ParameterizedTest
    @MethodSource("files")
    void aTwinSaysWhatItsSourceSaysAndIsNotFoundAfterAnEdit(Path source, @TempDir Path folder) throws IOException {
        String yaml = Files.readString(Files.copy(source, folder.resolve(source.getFileName())));

        BundledData.main(new String[] {folder.toString()});

        // As text, since the order of a mapping's keys counts.
        assertThat(Json.MAPPER.readTree(folder.resolve(BundledData.twinOf(yaml))))
                .hasToString(BundledData.parse(yaml).toString());
        assertThat(folder.resolve(BundledData.twinOf(yaml.replaceFirst("asOf", "asOn"))))
                .doesNotExist();
    }
}
