package dev.upshift.run;

import dev.upshift.model.aws.InsightsRefresh;
import dev.upshift.port.Clock;
import dev.upshift.port.EksPort;
import dev.upshift.port.PortException;
import dev.upshift.run.step.api.WaitTimer;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Refreshes the EKS cluster insights before a control plane upgrade. They can be a day old, and they cover only the
 * next minor version.
 */
final class InsightsRefresher {
    /** After this long, the insights are refreshed again. */
    private static final Duration FRESH_FOR = Duration.ofHours(1);

    private final EksPort eks;
    private final Clock clock;
    private final WaitTimer timer;
    private @Nullable Instant previousStart;
    private @Nullable Instant askedAt;
    private boolean ended;

    InsightsRefresher(EksPort eks, Clock clock, Duration timeout) {
        this.eks = eks;
        this.clock = clock;
        timer = new WaitTimer(clock, timeout);
    }

    /**
     * Returns false while the refresh runs.
     *
     * @param gaveUp receives the reason if the insights have to be used without a refresh
     */
    boolean isOver(Consumer<String> gaveUp) {
        if (askedAt != null && ended && clock.now().isAfter(askedAt.plus(FRESH_FOR))) {
            askedAt = null;
            ended = false;
            timer.reset();
        }
        try {
            ended = ended || poll(gaveUp);
        } catch (PortException e) {
            if (e.kind() == PortException.Kind.UNAVAILABLE || e.kind() == PortException.Kind.CREDENTIALS_EXPIRED) {
                throw e;
            }
            gaveUp.accept(e.problem().message());
            ended = true;
        }
        return ended;
    }

    private boolean poll(Consumer<String> gaveUp) {
        InsightsRefresh latest = eks.insightsRefresh().orElse(null);
        boolean running = latest != null && latest.state() == InsightsRefresh.State.IN_PROGRESS;
        if (askedAt == null && !running) {
            previousStart = latest == null ? null : latest.startedAt();
            eks.startInsightsRefresh();
            askedAt = clock.now();
            return false;
        }
        // A refresh has no id, so only its start time distinguishes this refresh from the previous one.
        if (latest != null && !running && (previousStart == null || !previousStart.equals(latest.startedAt()))) {
            if (latest.state() != InsightsRefresh.State.COMPLETED) {
                gaveUp.accept("The refresh failed: " + latest.message());
            }
            return true;
        }
        if (timer.hasRunOut()) {
            gaveUp.accept("The refresh did not finish within " + timer + ".");
            return true;
        }
        return false;
    }
}
