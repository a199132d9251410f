package dev.upshift.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.settings.Hook;
import dev.upshift.port.HealthPort;
import dev.upshift.process.Program;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalHooksTest {
    @TempDir
    private Path folder;

    private static HealthPort.HookResult run(Duration timeout, String... command) {
        try (HealthAdapter probes = new HealthAdapter(true)) {
            HealthPort.RunningHook hook = probes.start(hook(timeout, command), Map.of("STAGE", "1.33"));
            assertThat(hook.poll()).isEqualTo(hook.poll());
            return hook.poll().orElseThrow();
        }
    }

    private static Hook hook(Duration timeout, String... command) {
        return new Hook("smoke", Hook.Moment.VERIFY, List.of(command), timeout);
    }

    @Test
    void theResultEndsWithTheLastLinesOfBothStreamsInTheirOrder() {
        assertThat(run(
                        Duration.ofMinutes(1),
                        "sh",
                        "-c",
                        "seq 5000; echo $STAGE >&2; cat; echo $UPSHIFT_SANDBOX; exit 3"))
                .isEqualTo(new HealthPort.HookResult(false, "exited with 3: 4998\n  4999\n  5000\n  1.33\n  true"));
        assertThat(run(Duration.ofMinutes(1), "true")).isEqualTo(new HealthPort.HookResult(true, "exited with 0."));
    }

    @Test
    void aHookThatOutlastsItsTimeoutFails() {
        assertThat(run(Duration.ofMillis(50), "sleep", "600"))
                .isEqualTo(new HealthPort.HookResult(false, "did not finish within 50ms."));
    }

    @Test
    void aHookThatCannotBeStartedFailsAndSaysWhy() {
        HealthPort.HookResult result =
                run(Duration.ofMinutes(1), folder.resolve("missing").toString());

        assertThat(result.passed()).isFalse();
        assertThat(result.detail()).startsWith("could not be started").contains("No such file");
    }

    @Test
    void closingKillsARunningHookAndItsChildren() throws Exception {
        Path pipe = folder.resolve("pipe");
        Program.of(List.of("mkfifo", pipe.toString())).run(Duration.ofMinutes(1));
        ProcessHandle child;
        try (HealthAdapter probes = new HealthAdapter(false)) {
            HealthPort.RunningHook hook = probes.start(
                    hook(Duration.ofHours(1), "sh", "-c", "sleep 600 & echo $! >\"$0\"; wait", pipe.toString()),
                    Map.of());
            child = ProcessHandle.of(Long.parseLong(Files.readAllLines(pipe).get(0)))
                    .orElseThrow();
            assertThat(hook.poll()).isEmpty();
        }

        assertThat(child.onExit()).succeedsWithin(Duration.ofMinutes(1));
    }
}
