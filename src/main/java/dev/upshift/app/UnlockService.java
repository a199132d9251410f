package dev.upshift.app;

import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.port.LeasePort;
import dev.upshift.port.PortException;
import dev.upshift.run.ClusterStatus;
import java.util.Optional;

/** Releases a cluster's lock at the user's request. The Lease keeps its record of the unfinished plan. */
public record UnlockService(LeasePort.Writer leases) {
    /** A running holder sometimes renews the lock between the read and the write. */
    private static final int TRIES = 3;

    public Optional<ClusterStatus.Lock> holder() {
        return leases.read().flatMap(lease -> ClusterStatus.lockIn(lease.content()));
    }

    /** Releases the lock only if it still has the holder that the user confirmed. */
    public void free(String holder) {
        PortException.retryingConflicts(TRIES, () -> release(holder));
    }

    private void release(String holder) {
        LeasePort.Lease lease = leases.read().orElse(null);
        if (lease == null || lease.content().holder() == null) {
            return;
        }
        LeasePort.Content held = lease.content();
        if (!holder.equals(held.holder())) {
            throw new UpshiftException(
                    Reason.LOCK_HELD,
                    "Another run (" + held.holder()
                            + ") has taken the lock in the meantime, so the lock was not released.",
                    "Follow that run with 'upshift status'.");
        }
        leases.replace(lease.revision(), new LeasePort.Content(null, held.duration(), held.renewedAt(), held.note()));
    }
}
