package dev.upshift.app;

import dev.upshift.model.settings.HealthUrl;
import dev.upshift.model.settings.Hook;
import dev.upshift.net.ProxyEnvironment;
import dev.upshift.port.Probes;
import dev.upshift.store.IoFailures;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Calls the user's health URLs and runs the user's hooks, from this machine. Closing it terminates hooks that still
 * run.
 */
final class LocalProbes implements Probes, AutoCloseable {
    private static final int URL_TIMEOUT_MILLIS = 10_000;

    private final boolean onSandbox;
    private final ProxyEnvironment proxies;
    private final List<HookProcess> started = new ArrayList<>();

    LocalProbes(boolean onSandbox) {
        this(onSandbox, ProxyEnvironment.ofThisProcess());
    }

    LocalProbes(boolean onSandbox, ProxyEnvironment proxies) {
        this.proxies = proxies;
        this.onSandbox = onSandbox;
    }

    @Override
    public Optional<String> check(HealthUrl health) {
        try {
            HttpURLConnection request = proxies.open(health.url());
            request.setConnectTimeout(URL_TIMEOUT_MILLIS);
            request.setReadTimeout(URL_TIMEOUT_MILLIS);
            request.setInstanceFollowRedirects(false);
            int status = request.getResponseCode();
            request.disconnect();
            Integer wanted = health.status();
            if (wanted == null) {
                return status / 100 == 2 ? Optional.empty() : Optional.of("answered " + status);
            }
            return status == wanted ? Optional.empty() : Optional.of("answered " + status + ", not " + wanted);
        } catch (UnknownHostException e) {
            return Optional.of("did not answer: its host name could not be resolved");
        } catch (IOException e) {
            return Optional.of("did not answer: " + IoFailures.describe(e));
        }
    }

    @Override
    public RunningHook start(Hook hook, Map<String, String> environment) {
        Map<String, String> variables = new HashMap<>(environment);
        variables.put("UPSHIFT_SANDBOX", Boolean.toString(onSandbox));
        try {
            HookProcess process = HookProcess.start(hook, variables);
            started.add(process);
            if (onSandbox) {
                // Virtual hours would pass while a real hook takes a second.
                process.awaitEnd();
            }
            return process;
        } catch (IOException e) {
            return () -> Optional.of(new HookResult(false, "could not be started: " + e.getMessage()));
        }
    }

    @Override
    public void close() {
        started.forEach(HookProcess::end);
    }
}
