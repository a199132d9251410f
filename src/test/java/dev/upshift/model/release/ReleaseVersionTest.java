package dev.upshift.model.release;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReleaseVersionTest {
    @Test
    void versionsCompareByTheirNumbers() {
        List<ReleaseVersion> ascending = Stream.of(
                        "0.9",
                        "v1.0.0-alpha",
                        "1.0.0-rc.2",
                        "1.0.0-rc.10",
                        "1.0.0",
                        "1.11.4-eksbuild.2",
                        "v1.11.4-eksbuild.14",
                        "1.31.2-gs2",
                        "1.31.2-gs10",
                        "1.31.3-gs1",
                        "1.31.9",
                        "1.31.11",
                        "1.32.3-20250519",
                        "1.32.3-20250601",
                        "2",
                        "4152.2.3",
                        "99999999999999999999.1")
                .map(ReleaseVersion::new)
                .toList();

        for (int one = 0; one < ascending.size(); one++) {
            for (int other = 0; other < ascending.size(); other++) {
                assertThat(ascending.get(one).isBefore(ascending.get(other)))
                        .as("%s before %s", ascending.get(one), ascending.get(other))
                        .isEqualTo(one < other);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "v1.2.3, 1.2.3, true",
        "1.2, 1.2.0, true",
        "1.30, 1.3, false",
        "ami-0a, ami-0a, true",
        "ami-0a, ami-a, false",
        "1.2.3+a, 1.2.3+b, false"
    })
    void sameness(String one, String other, boolean same) {
        assertThat(new ReleaseVersion(one).isSameAs(new ReleaseVersion(other))).isEqualTo(same);
    }
}
