package dev.upshift.app;

import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.port.LeasePort;
import dev.upshift.port.PortException;
import dev.upshift.run.ClusterStatus;
import java.util.Optional;

/** Frees a cluster's lock by hand. What the Lease remembers of the unfinished plan stays. */
public record UnlockService(LeasePort leases) {
    /** A live holder renews between our read and our write, now and then. */
    private static final int TRIES = 3;

    public Optional<ClusterStatus.Lock> holder() {
        return leases.read().flatMap(lease -> ClusterStatus.lockIn(lease.content()));
    }

    /** Only the holder that the user agreed to displace. */
    public void free(String holder) {
        for (int tries = 1; ; tries++) {
            LeasePort.Lease lease = leases.read().orElse(null);
            if (lease == null || lease.content().holder() == null) {
                return;
            }
            LeasePort.Content held = lease.content();
            if (!holder.equals(held.holder())) {
                throw new UpshiftException(
                        Reason.LOCK_HELD,
                        "Another run (" + held.holder() + ") has taken the lock in the meantime, so the lock was not released.",
                        "Follow that run with 'upshift status'.");
            }
            try {
                leases.replace(
                        lease.revision(), new LeasePort.Content(null, held.duration(), held.renewedAt(), held.note()));
                return;
            } catch (PortException e) {
                if (e.kind() != PortException.Kind.CONFLICT || tries == TRIES) {
                    throw e;
                }
            }
        }
    }
}
