package dev.upshift.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CaptureTest {
    private static final int LIMIT = 1 << 20;
    private static final Duration TIMEOUT = Duration.ofMinutes(1);

    @Test
    void outputUpToTheLimitIsWhole() throws IOException {
        assertThat(run("head -c " + LIMIT + " /dev/zero", OutputStream.nullOutputStream())
                        .output())
                .hasSize(LIMIT);
    }

    @ParameterizedTest
    @ValueSource(strings = {"exec head -c 1048577 /dev/zero", "exec yes", "exec yes >&2"})
    void longerOutputIsAnErrorAndNotCutShort(String script) {
        assertThatThrownBy(() -> run(script, OutputStream.nullOutputStream()))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("longer than 1 MiB");
    }

    @Test
    void outputThatCannotBeReadIsAnErrorAndNotEmpty() throws IOException {
        Process process = new ProcessBuilder("/bin/sh", "-c", "read line").start();
        process.getInputStream().close();

        assertThatThrownBy(() -> new Capture("sh", LIMIT).await(process, TIMEOUT, OutputStream.nullOutputStream()))
                .hasMessageContaining("could not be read");
    }

    @Test
    void standardErrorIsEchoedAndKept() throws IOException {
        ByteArrayOutputStream echo = new ByteArrayOutputStream();

        assertThat(run("echo code >&2; echo answer", echo).errors())
                .isEqualTo("code\n")
                .isEqualTo(echo.toString(UTF_8));
    }

    private static Program.Ended run(String script, OutputStream echo) throws IOException {
        return new Capture("sh", LIMIT).await(new ProcessBuilder("/bin/sh", "-c", script).start(), TIMEOUT, echo);
    }
}
