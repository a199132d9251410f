package dev.upshift.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The log of some work. Every secret that a test plants holds {@link #SECRET}. */
public final class LoggedCalls {
    public static final String SECRET = "hunter2";

    private LoggedCalls() {}

    public interface Work {
        void run() throws IOException;
    }

    /** Each line without its time and duration, and with {@code HOST} for a loopback server. */
    public static List<String> of(Path folder, Work work) throws IOException {
        Path file = folder.resolve("calls.log");
        CallLog.start(file, "test", warning -> fail(warning));
        try {
            work.run();
        } finally {
            CallLog.stop();
        }
        assertThat(file).content().doesNotContain(SECRET);
        return Files.readAllLines(file).stream()
                .skip(1)
                .map(line -> line.replaceFirst("^\\d{4}-\\S+\\.\\d{3}Z (\\S+ \\S+) \\d+ms", "$1")
                        .replaceFirst("127\\.0\\.0\\.1:\\d+", "HOST"))
                .toList();
    }
}
