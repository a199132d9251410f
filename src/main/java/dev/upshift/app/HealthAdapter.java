package dev.upshift.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.upshift.app.signals.Signals;
import dev.upshift.model.Durations;
import dev.upshift.model.settings.HealthCheck;
import dev.upshift.model.settings.HealthUrl;
import dev.upshift.model.settings.Hook;
import dev.upshift.net.PrometheusAtUrl;
import dev.upshift.net.ProxyEnvironment;
import dev.upshift.port.HealthPort;
import dev.upshift.process.Program;
import dev.upshift.process.ScratchFolder;
import dev.upshift.store.IoFailures;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Samples the user's health checks and health URLs, and runs the user's hooks, from this machine. Closing it terminates hooks that still
 * run.
 */
final class HealthAdapter implements HealthPort, AutoCloseable {
    private static final int URL_TIMEOUT_MILLIS = 10_000;
    private static final int TAIL_BYTES = 2000;
    private static final int TAIL_LINES = 5;

    private final boolean onSandbox;
    private final ProxyEnvironment proxies;
    private final Signals signals;
    private final List<StartedHook> started = new ArrayList<>();

    HealthAdapter(Connection connection) {
        this(
                connection.isSandbox(),
                ProxyEnvironment.ofThisProcess(),
                connection.signals().orElse(null));
    }

    HealthAdapter(boolean onSandbox) {
        this(onSandbox, ProxyEnvironment.ofThisProcess(), null);
    }

    HealthAdapter(boolean onSandbox, ProxyEnvironment proxies, Signals.@Nullable OfCluster cluster) {
        this.proxies = proxies;
        this.onSandbox = onSandbox;
        signals = new Signals(new PrometheusAtUrl(proxies), cluster, Signals.TIMEOUT);
    }

    @Override
    public Sample sample(HealthCheck check) {
        return signals.sample(check);
    }

    @Override
    public Sample sample(HealthUrl health) {
        return signals.guarded(() -> call(health), why -> Sample.unknown("did not answer. " + why));
    }

    private Sample call(HealthUrl health) {
        try {
            HttpURLConnection request = proxies.open(health.url());
            request.setConnectTimeout(URL_TIMEOUT_MILLIS);
            request.setReadTimeout(URL_TIMEOUT_MILLIS);
            request.setInstanceFollowRedirects(false);
            int status = request.getResponseCode();
            request.disconnect();
            Integer wanted = health.status();
            if (wanted == null) {
                return status / 100 == 2 ? Sample.GOOD : Sample.bad("answered " + status + ".");
            }
            return status == wanted ? Sample.GOOD : Sample.bad("answered " + status + ", not " + wanted + ".");
        } catch (UnknownHostException e) {
            return Sample.unknown("did not answer: its host name could not be resolved.");
        } catch (IOException e) {
            return Sample.unknown("did not answer: " + IoFailures.describe(e) + ".");
        }
    }

    @Override
    public RunningHook start(Hook hook, Map<String, String> environment) {
        Program program = Program.of(hook.command()).with(variables -> {
            variables.putAll(environment);
            variables.put("UPSHIFT_SANDBOX", Boolean.toString(onSandbox));
        });
        try {
            StartedHook running = new StartedHook(program, hook.timeout());
            started.add(running);
            if (onSandbox) {
                // Virtual hours would pass while a real hook takes a second.
                running.program.await(hook.timeout());
            }
            return running;
        } catch (IOException e) {
            String why = Objects.requireNonNullElse(e.getCause(), e).getMessage();
            return () -> Optional.of(new HookResult(false, "could not be started: " + why));
        }
    }

    /** Its output goes to a file, so that it never waits for a reader. */
    private static final class StartedHook implements RunningHook {
        private final ScratchFolder folder = new ScratchFolder();
        private final long startedAtNanos = System.nanoTime();
        private final Duration timeout;
        private final Program.Started program;
        private @Nullable HookResult result;

        StartedHook(Program hook, Duration timeout) throws IOException {
            this.timeout = timeout;
            try {
                program = hook.startLogging(folder.resolve("log"));
            } catch (IOException e) {
                folder.close();
                throw e;
            }
        }

        @Override
        public Optional<HookResult> poll() {
            if (program.poll().isPresent() || System.nanoTime() - startedAtNanos >= timeout.toNanos()) {
                end();
            }
            return Optional.ofNullable(result);
        }

        void end() {
            if (result == null) {
                String tail = tailOf(folder.resolve("log"));
                result = program.poll()
                        .map(ended -> new HookResult(ended.succeeded(), "exited with " + ended.exit() + tail))
                        .orElse(new HookResult(false, "did not finish within " + Durations.format(timeout) + tail));
                program.kill();
                folder.close();
            }
        }
    }

    /** The last lines of a hook's output, as the end of a sentence. */
    private static String tailOf(Path log) {
        try (InputStream in = Files.newInputStream(log)) {
            in.skipNBytes(Math.max(0, Files.size(log) - TAIL_BYTES));
            List<String> lines =
                    new String(in.readNBytes(TAIL_BYTES), UTF_8).strip().lines().toList();
            return lines.isEmpty()
                    ? "."
                    : ": " + String.join("\n  ", lines.subList(Math.max(0, lines.size() - TAIL_LINES), lines.size()));
        } catch (IOException e) {
            return ".";
        }
    }

    @Override
    public void close() {
        started.forEach(StartedHook::end);
    }
}
