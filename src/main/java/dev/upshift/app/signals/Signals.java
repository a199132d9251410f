package dev.upshift.app.signals;

import dev.upshift.model.Durations;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.Words;
import dev.upshift.model.settings.HealthCheck;
import dev.upshift.model.settings.PrometheusCheck;
import dev.upshift.port.AlarmsPort;
import dev.upshift.port.HealthPort.Sample;
import dev.upshift.port.PortException;
import dev.upshift.port.PrometheusPort;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Samples the checks of {@code health.checks}. Whatever goes wrong makes a sample unknown, and is never thrown.
 *
 * @param cluster missing for a sandbox
 */
public record Signals(PrometheusPort byUrl, @Nullable OfCluster cluster, Duration timeout) {
    /** The run does not renew its lock while it samples, so this is well below the lock's duration and the SDK's retries. */
    public static final Duration TIMEOUT = Duration.ofSeconds(20);

    /** The sources that need the cluster's credentials. */
    public record OfCluster(PrometheusPort byService, PrometheusPort byWorkspace, AlarmsPort alarms) {}

    public Sample sample(HealthCheck check) {
        PrometheusCheck query = check.prometheus();
        if (query != null) {
            PrometheusVerdict verdict = new PrometheusVerdict(query);
            return guarded(() -> verdict.of(routeOf(query).query(query)), verdict::unknown);
        }
        return guarded(
                () -> new AlarmVerdict(Objects.requireNonNull(check.cloudwatch()))
                        .of(reach("CloudWatch").alarms()),
                AlarmVerdict::unknown);
    }

    /**
     * Takes a sample within the timeout, and keeps its text on one line.
     *
     * @param unknown makes the sample for a failure, from the sentences that describe it
     */
    public Sample guarded(Supplier<Sample> sampling, Function<String, Sample> unknown) {
        FutureTask<Sample> task = new FutureTask<>(sampling::get);
        Thread thread = new Thread(task, "upshift-health-request");
        thread.setDaemon(true);
        thread.start();
        Sample sample;
        try {
            sample = task.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            sample = unknown.apply("There was no answer within " + Durations.format(timeout) + ".");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            sample = unknown.apply("The request was interrupted.");
        } catch (ExecutionException e) {
            sample = unknown.apply(
                    e.getCause() instanceof UpshiftException known
                            ? Words.sentence(known.problem().message()) + " "
                                    + known.problem().fix()
                            : Words.sentence("The request failed with " + e.getCause()));
        }
        return new Sample(sample.status(), sample.detail().replaceAll("[\\s\\p{Cc}]+", " "));
    }

    private PrometheusPort routeOf(PrometheusCheck query) {
        if (query.url() != null) {
            return byUrl;
        }
        return query.service() != null
                ? reach("a Service through the API server").byService()
                : reach("Amazon Managed Service for Prometheus").byWorkspace();
    }

    private OfCluster reach(String source) {
        if (cluster == null) {
            throw new PortException(
                    PortException.Kind.UNAVAILABLE,
                    "A sandbox cannot reach " + source + ".",
                    "Ignore this check there, or use 'upshift rehearse', which assumes that checks are good.");
        }
        return cluster;
    }
}
