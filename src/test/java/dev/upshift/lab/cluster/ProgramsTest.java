package dev.upshift.lab.cluster;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.opentest4j.TestAbortedException;

class ProgramsTest {
    @TempDir
    Path empty;

    @Test
    void skipsTheLabAndSaysWhyWithoutMicromamba() {
        Programs programs = new Programs(Map.of("XDG_CACHE_HOME", empty.toString(), "PATH", empty.toString()));

        assertThatThrownBy(programs::etcd)
                .isInstanceOf(TestAbortedException.class)
                .hasMessageContaining("micromamba");
    }

    @Test
    void failsInsteadUnderContinuousIntegration() {
        Programs programs =
                new Programs(Map.of("XDG_CACHE_HOME", empty.toString(), "PATH", empty.toString(), "CI", "true"));

        assertThatThrownBy(programs::etcd).isInstanceOf(AssertionError.class).hasMessageContaining("micromamba");
    }
}
