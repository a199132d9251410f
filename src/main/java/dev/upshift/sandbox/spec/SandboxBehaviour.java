package dev.upshift.sandbox.spec;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The behaviour of a sandbox. Its faults can be switched on and off while it runs, and are not saved. */
public record SandboxBehaviour(Quirks quirks, Timings timings, Set<Fault> faults) {
    public static final Duration SLOW_PULL = Duration.ofMinutes(6);

    public static SandboxBehaviour of(Quirks quirks, Timings timings) {
        return new SandboxBehaviour(quirks, timings, ConcurrentHashMap.newKeySet());
    }

    public boolean has(Fault fault) {
        return faults.contains(fault);
    }

    public Duration of(Timing timing) {
        return timing == Timing.POD_START && has(Fault.SLOW_PULLS) ? SLOW_PULL : timings.of(timing);
    }
}
