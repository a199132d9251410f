package dev.upshift.app;

import dev.upshift.model.settings.Hook;
import dev.upshift.port.HealthPort;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/** Runs a hook outside a run's loop, where it is safe to wait for it. */
public final class HookRunner {
    private static final Duration POLL = Duration.ofMillis(20);

    private HookRunner() {}

    public static HealthPort.HookResult run(Hook hook, Map<String, String> variables, boolean onSandbox)
            throws InterruptedException {
        try (HealthAdapter probes = new HealthAdapter(onSandbox)) {
            HealthPort.RunningHook running = probes.start(hook, variables);
            Optional<HealthPort.HookResult> result = running.poll();
            while (result.isEmpty()) {
                Thread.sleep(POLL.toMillis());
                result = running.poll();
            }
            return result.get();
        }
    }
}
