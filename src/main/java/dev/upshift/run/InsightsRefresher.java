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

/** Has EKS look again before a hop: its insights can be a day old, and say nothing about hops after the next. */
final class InsightsRefresher {
    /** After this long, the insights are refreshed anew. */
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
     * False while the refresh runs.
     *
     * @param gaveUp told why, when the insights have to be judged as they stand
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
        // The answer has no id, so only its start tells our refresh from the one before.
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
