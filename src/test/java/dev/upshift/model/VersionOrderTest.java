package dev.upshift.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.release.ReleaseVersion;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VersionOrderTest {
    private static final List<String> ASCENDING = List.of(
            "1.8.9",
            "1.9.0-alpha.2",
            "1.9.0-beta.1",
            "1.9.0-rc.1",
            "1.9.0-rc.1-eksbuild.1",
            "1.9.0-rc.10",
            "1.9.0",
            "v1.9.0-eksbuild.2",
            "v1.9.0-minimal-eksbuild.3",
            "v1.9.0-eksbuild.14",
            "v2.59.10000020260422-eksbuild.2",
            "v2.59.10000020260501-eksbuild.1");

    @Test
    void versionsAndTagsAreInTheSameOrder() {
        for (int one = 0; one < ASCENDING.size(); one++) {
            for (int other = 0; other < ASCENDING.size(); other++) {
                String left = ASCENDING.get(one);
                String right = ASCENDING.get(other);
                assertThat(List.of(
                                Version.parse(left).isBefore(Version.parse(right)),
                                new ReleaseVersion(left).isBefore(new ReleaseVersion(right))))
                        .as("%s before %s", left, right)
                        .containsOnly(one < other);
                assertThat(Version.parse(left).equals(Version.parse(right))).isEqualTo(one == other);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "v1.32.3-minimal-eksbuild.2, v1.32.3-eksbuild.2",
        "1.26.2-distroless, v1.26.2",
        "1.9, 1.9.0",
        "1.2.3-device, 1.2.3"
    })
    void aVariantIsTheSameVersion(String one, String other) {
        assertThat(Version.parse(one)).isEqualTo(Version.parse(other)).hasSameHashCodeAs(Version.parse(other));
    }

    @ParameterizedTest
    @CsvSource({"1.9.0-rc.1, 1.9.0, true", "1.9.0-4f2a9c1, 1.9.0, true", "1.9.0, 1.9.0-eksbuild.2, false"})
    void onlyAnEarlierReleasePrecedes(String one, String other, boolean precedes) {
        assertThat(Version.parse(one).precedes(Version.parse(other))).isEqualTo(precedes);
    }
}
