package dev.upshift.app.rehearsal;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.kube.Workload;
import dev.upshift.run.Rehearsal;
import dev.upshift.sandbox.memory.MemoryFleet;
import java.time.Duration;
import java.time.Instant;

/** Follows the application that breaks during a rehearsal. */
final class ImpactLog implements MemoryFleet.PodCountWatcher {
    private final Workload workload;
    private int ready;
    private int podsAffected;
    private Duration reduced = Duration.ZERO;
    private Instant countedUntil;

    ImpactLog(Workload workload, Instant start) {
        this.workload = workload;
        ready = workload.replicas().ready();
        countedUntil = start;
    }

    @Override
    public void changed(ObjectRef changed, int now, Instant at) {
        if (changed.equals(workload.ref())) {
            countUntil(at);
            ready = now;
        }
    }

    void crashed(ObjectRef crashed, int pods, Instant at) {
        if (crashed.equals(workload.ref())) {
            countUntil(at);
            podsAffected = Math.max(podsAffected, pods);
        }
    }

    Rehearsal.Impact until(Instant end) {
        countUntil(end);
        return new Rehearsal.Impact(workload.ref(), workload.replicas().desired(), podsAffected, reduced, isReduced());
    }

    private void countUntil(Instant time) {
        if (isReduced()) {
            reduced = reduced.plus(Duration.between(countedUntil, time));
        }
        countedUntil = time;
    }

    /** Pods that only move, before any has crashed, are not the fault's doing. */
    private boolean isReduced() {
        return podsAffected > 0 && ready < workload.replicas().ready();
    }
}
