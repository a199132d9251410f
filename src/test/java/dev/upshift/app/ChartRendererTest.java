package dev.upshift.app;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChartRendererTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        Error: no matches for "sweep"
        error: no matches for "sweep"
        E1231 01:30:52.791308 11632 run.go:72] "command failed" err="no matches for \\"sweep\\""
        """)
    void aFailureGivesItsReasonAndNotTheRenderedText(String reason) {
        assertThat(ChartRenderer.complaint("# Warning: 'bases' is deprecated.\n" + reason + "\n\npassword: CANARY\n"))
                .endsWith("no matches for \"sweep\"")
                .doesNotContain("run.go", "bases", "CANARY");
    }
}
