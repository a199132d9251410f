package dev.upshift.proof.monitor;

import dev.upshift.port.LeasePort;
import dev.upshift.proof.monitor.Interceptor.Call;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Kills a run as {@code kill -9} would, just before or just after one of its changes. From then on no call of the run
 * gets through, so that no {@code finally} block can tidy up.
 */
public final class KillSwitch implements Interceptor {
    private final int moment;
    private int momentsPassed;
    private volatile @Nullable String killedAt;

    public static final class Killed extends Error {
        public Killed() {
            super("killed", null, false, false);
        }
    }

    /** Moment 0 is before the first change, 1 is after it, 2 is before the second, and so on. */
    public KillSwitch(int moment) {
        this.moment = moment;
    }

    public static KillSwitch never() {
        return new KillSwitch(-1);
    }

    public int momentsPassed() {
        return momentsPassed;
    }

    public Optional<String> killedAt() {
        return Optional.ofNullable(killedAt);
    }

    @Override
    public @Nullable Object intercept(Call call) {
        if (killedAt != null) {
            throw new Killed();
        }
        if (!call.isChange()) {
            return call.proceed();
        }
        if (!onlyRenewsTheLock(call)) {
            pass("before", call);
        }
        try {
            return call.proceed();
        } finally {
            pass("after", call);
        }
    }

    /** The cluster is the same on both sides of such a write, so one kill there is enough. */
    public static boolean onlyRenewsTheLock(Call call) {
        if (!call.isTo(LeasePort.class) || !call.name().equals("replace")) {
            return false;
        }
        LeasePort.Content next = call.argument(1, LeasePort.Content.class);
        return ((LeasePort) call.port())
                .read()
                .map(LeasePort.Lease::content)
                .filter(held -> held.note().equals(next.note()) && Objects.equals(held.holder(), next.holder()))
                .isPresent();
    }

    private void pass(String side, Call call) {
        if (momentsPassed++ == moment) {
            killedAt = side + " " + call.name() + call.arguments();
            throw new Killed();
        }
    }
}
