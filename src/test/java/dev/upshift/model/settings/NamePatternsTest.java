package dev.upshift.model.settings;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NamePatternsTest {
    private static final Map<String, String> ENTRIES =
            Map.of("web-*", "short", "web-gpu-*", "long", "web-gpu-1", "exact", "a.b*", "literal");

    @ParameterizedTest
    @CsvSource({"web-2025, short", "web-gpu-2025, long", "web-gpu-1, exact", "WEB-2025,", "my-web-1,", "axb,"})
    void theExactNameWinsAndThenTheLongestPattern(String name, String entry) {
        assertThat(NamePatterns.entryFor(name, ENTRIES)).isEqualTo(Optional.ofNullable(entry));
    }
}
