package dev.upshift.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CorpusReplayTest {
    @ParameterizedTest
    @EnumSource(FuzzedParser.class)
    void seedsAreAcceptedAndOldCrashesAreAnsweredOrRefused(FuzzedParser parser) throws IOException {
        try (Stream<Path> files = Files.list(parser.corpus())) {
            assertThat(files)
                    .isNotEmpty()
                    .allSatisfy(file -> assertThat(parser.feed(Files.readAllBytes(file))
                                    || !file.getFileName().toString().startsWith("seed"))
                            .as("%s", file)
                            .isTrue());
        }
    }
}
