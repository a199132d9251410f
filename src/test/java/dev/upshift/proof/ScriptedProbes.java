package dev.upshift.proof;

import dev.upshift.model.settings.HealthUrl;
import dev.upshift.model.settings.Hook;
import dev.upshift.port.Probes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Health URLs and hooks that do as a test says. */
final class ScriptedProbes implements Probes {
    final List<String> hooksRun = new ArrayList<>();
    final Set<String> failing = new HashSet<>();

    @Override
    public Optional<String> check(HealthUrl url) {
        return failing.contains(url.url().getHost()) ? Optional.of("answered 500") : Optional.empty();
    }

    @Override
    public RunningHook start(Hook hook, Map<String, String> environment) {
        hooksRun.add(hook.name() + " " + environment.get("UPSHIFT_STAGE"));
        boolean passes = !failing.contains(hook.name());
        return () -> Optional.of(new HookResult(passes, passes ? "exited with 0." : "exited with 1."));
    }
}
