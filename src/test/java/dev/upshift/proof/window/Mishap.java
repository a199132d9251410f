package dev.upshift.proof.window;

import dev.upshift.cli.support.StopSignal;
import dev.upshift.port.AutoScalingPort;
import dev.upshift.port.BackupPort;
import dev.upshift.port.Clock;
import dev.upshift.port.EksPort;
import dev.upshift.port.HelmStoragePort;
import dev.upshift.port.KarpenterPort;
import dev.upshift.port.KubePort;
import dev.upshift.port.LeasePort;
import dev.upshift.port.PortException;
import dev.upshift.proof.monitor.Interceptor;
import dev.upshift.proof.monitor.Interceptor.Call;
import dev.upshift.proof.monitor.KillSwitch;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.spec.Fault;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One thing that goes wrong in a run, just before or just after one of its changes. */
public final class Mishap implements Interceptor {
    public enum Kind {
        KILL,
        SIGNAL,
        /** The next change to AWS is refused. */
        REFUSAL,
        /** The next change is made, but its answer never arrives. */
        LOST_ANSWER,
        API_SERVER_GONE,
        CREDENTIALS_EXPIRE,
        LEASE_DELETED,
        NO_CAPACITY,
        NODES_NEVER_JOIN,
        ADDON_CONFLICT
    }

    private final Kind kind;
    private final int moment;
    private final Sandbox sandbox;
    private final StopSignal signal = new StopSignal();
    private int momentsPassed;
    private volatile @Nullable String struckAt;
    private boolean spent;
    private String alwaysRefused = "";

    /** Moment 0 is before the first change, 1 is after it, and so on. Renewals of the lock do not count. */
    public Mishap(Kind kind, int moment, Sandbox sandbox) {
        this.kind = kind;
        this.moment = moment;
        this.sandbox = sandbox;
    }

    public static Mishap none(Sandbox sandbox) {
        return new Mishap(Kind.KILL, -1, sandbox);
    }

    /** Every call with this name is refused. After a space may follow how its first argument starts. */
    public static Mishap refusing(String call, Sandbox sandbox) {
        Mishap mishap = none(sandbox);
        mishap.alwaysRefused = call;
        return mishap;
    }

    public StopSignal signal() {
        return signal;
    }

    /** Empty if the run ended before its moment. */
    public Optional<Kind> struck() {
        return struckAt == null ? Optional.empty() : Optional.of(kind);
    }

    @Override
    public @Nullable Object intercept(Call call) {
        failIfCutOff(call);
        if (!call.isChange() || KillSwitch.onlyRenewsTheLock(call)) {
            return call.proceed();
        }
        pass("before", call);
        if (isAlwaysRefused(call)
                || isDue(Kind.REFUSAL, call.isTo(EksPort.class) || call.isTo(AutoScalingPort.class))) {
            throw new PortException(PortException.Kind.REFUSED, "AWS refused the request.", "Correct it.");
        }
        Object result = call.proceed();
        pass("after", call);
        if (isDue(Kind.LOST_ANSWER, true)) {
            throw new PortException(PortException.Kind.UNAVAILABLE, "No answer came.", "Try again.");
        }
        return result;
    }

    private boolean isAlwaysRefused(Call call) {
        return call.name().equals(alwaysRefused)
                || (alwaysRefused.contains(" ")
                        && (call.name() + " " + call.arguments().get(0)).startsWith(alwaysRefused));
    }

    private boolean isDue(Kind once, boolean applies) {
        boolean due = applies && !spent && struckAt != null && kind == once;
        spent |= due;
        return due;
    }

    private void pass(String side, Call call) {
        if (momentsPassed++ != moment) {
            return;
        }
        struckAt = side + " " + call.name()
                + (call.isTo(LeasePort.class)
                        ? " of the Lease"
                        : " " + call.arguments().get(0));
        switch (kind) {
            case SIGNAL -> signal.raise();
            case LEASE_DELETED -> sandbox.fleet().deleteLease();
            case NO_CAPACITY -> sandbox.faults().add(Fault.NO_CAPACITY);
            case NODES_NEVER_JOIN -> sandbox.faults().add(Fault.NODE_NEVER_JOINS);
            case ADDON_CONFLICT -> sandbox.faults().add(Fault.ADDON_CONFLICT);
            default -> failIfCutOff(call);
        }
    }

    private void failIfCutOff(Call call) {
        if (struckAt == null) {
            return;
        }
        if (kind == Kind.KILL) {
            throw new KillSwitch.Killed();
        }
        if (kind == Kind.CREDENTIALS_EXPIRE && !call.isTo(Clock.class)) {
            throw new PortException(
                    PortException.Kind.CREDENTIALS_EXPIRED, "The credentials have expired.", "Sign in.");
        }
        if (kind == Kind.API_SERVER_GONE
                && Stream.of(
                                KubePort.class,
                                LeasePort.class,
                                BackupPort.class,
                                KarpenterPort.class,
                                HelmStoragePort.class)
                        .anyMatch(call::isTo)) {
            throw new PortException(PortException.Kind.UNAVAILABLE, "The API server does not answer.", "Try again.");
        }
    }

    @Override
    public String toString() {
        return struckAt == null ? "" : " [" + kind + " " + struckAt + "]";
    }
}
