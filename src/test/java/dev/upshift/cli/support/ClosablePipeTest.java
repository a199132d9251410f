package dev.upshift.cli.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class ClosablePipeTest {
    @Test
    void aClosedPipeIsNoError() throws IOException {
        Pipe pipe = Pipe.open();
        pipe.source().close();

        assertThat(writingFails(Channels.newOutputStream(pipe.sink()))).isFalse();
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aFullDiskIsAnError() throws IOException {
        assertThat(writingFails(new FileOutputStream("/dev/full"))).isTrue();
    }

    private static boolean writingFails(OutputStream stream) {
        try (PrintWriter out = new PrintWriter(new ClosablePipe(stream), false, UTF_8)) {
            out.print("line\n".repeat(10_000));
            return out.checkError();
        }
    }
}
