package dev.upshift.run.lock;

import static java.util.Objects.requireNonNull;

import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.port.Clock;
import dev.upshift.port.LeasePort;
import dev.upshift.port.PortException;
import dev.upshift.port.Ports;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Uses a Kubernetes Lease as the cluster's lock. Every write is a compare-and-swap, so a holder that has lost the lock
 * finds out before its next change. The clocks of two machines are never compared: a lock is stale when this run has
 * seen it unchanged for its whole duration.
 */
public final class ClusterLock {
    /** A holder renews at least this often in each duration. */
    private static final int RENEWALS_PER_DURATION = 3;

    private final Ports ports;
    private final LeasePort.Writer leases;
    private final Clock clock;
    private final String holder;
    private final Duration duration;
    private LeasePort.@Nullable Lease held;

    /** Volatile, because another thread reads it when the process is terminated. */
    private volatile @Nullable LeaseNote note;

    /** @param holder different for every run */
    public ClusterLock(Ports ports, String holder, Duration duration) {
        this.ports = ports;
        leases = ports.lease();
        clock = ports.clock();
        this.holder = holder;
        this.duration = duration;
    }

    public Duration renewalInterval() {
        return duration.dividedBy(RENEWALS_PER_DURATION);
    }

    /**
     * Takes the lock if it is free, or has not changed since {@code sighting} and for its whole duration.
     *
     * @param claim returns the Lease state for this run, or throws to refuse the run
     * @return empty once this run holds the lock; otherwise the value to pass in at the next try
     */
    public Optional<Sighting> tryAcquire(@Nullable Sighting sighting, UnaryOperator<LeaseNote> claim) {
        LeasePort.Lease lease = leases.read().orElse(null);
        LeaseNote found = LeaseNotes.of(lease, ports);
        note = found;
        if (lease != null && isAnothers(lease)) {
            if (sighting == null) {
                return Optional.of(new Sighting(lease, clock.now()));
            }
            if (!sighting.lease().revision().equals(lease.revision())) {
                throw heldBy(lease.content().holder());
            }
            if (clock.now().isBefore(sighting.staleAt())) {
                return Optional.of(sighting);
            }
        }
        LeaseNote claimed = claim.apply(found);
        try {
            LeasePort.Content content = content(holder, claimed);
            held = lease == null ? leases.create(content) : leases.replace(lease.revision(), content);
        } catch (PortException e) {
            throw e.kind() == PortException.Kind.CONFLICT ? heldBy(null) : e;
        }
        note = claimed;
        return Optional.empty();
    }

    /**
     * For a run that only reads: continues with the Lease state that {@link #tryAcquire} would write.
     *
     * @return the state that the Lease really has
     */
    public LeaseNote pretendToAcquire(UnaryOperator<LeaseNote> claim) {
        LeaseNote found = LeaseNotes.read(ports);
        note = found;
        note = claim.apply(found);
        return found;
    }

    /** Another run's lock, as this run first saw it. */
    public record Sighting(LeasePort.Lease lease, Instant at) {
        public Instant staleAt() {
            return at.plus(lease.content().duration());
        }
    }

    public boolean isHeld() {
        return held != null;
    }

    /** The Lease state as last read or written, or empty until it has been read. */
    public Optional<LeaseNote> knownNote() {
        return Optional.ofNullable(note);
    }

    public LeaseNote note() {
        return knownNote().orElse(LeaseNote.EMPTY);
    }

    /** Renews the lock, and updates the Lease state in the same write. */
    public void renew(UnaryOperator<LeaseNote> change) {
        write(holder, change.apply(note()));
    }

    /** Releases the lock, if this run holds it, and updates the Lease state in the same write. */
    public void release(UnaryOperator<LeaseNote> change) {
        if (held != null) {
            write(null, change.apply(note()));
            held = null;
        }
    }

    private void write(@Nullable String newHolder, LeaseNote newNote) {
        LeasePort.Content content = content(newHolder, newNote);
        try {
            held = leases.replace(requireNonNull(held, "the lock is not held").revision(), content);
        } catch (PortException e) {
            if (e.kind() != PortException.Kind.CONFLICT) {
                throw e;
            }
            held = rewrite(content);
        }
        note = newNote;
    }

    /** An earlier write of this run may have succeeded although its response was lost. */
    private LeasePort.Lease rewrite(LeasePort.Content content) {
        LeasePort.Lease present = leases.read().orElse(null);
        if (present != null && present.content().equals(content)) {
            return present;
        }
        if (present != null && holder.equals(present.content().holder())) {
            return leases.replace(present.revision(), content);
        }
        held = null;
        throw new UpshiftException(
                Reason.LOCK_HELD,
                "This run has lost the cluster's lock: it was unlocked, or another run took it over. It starts"
                        + " nothing more.",
                "Run 'upshift status' to see who holds the lock. When it is free, apply the plan again.");
    }

    private boolean isAnothers(LeasePort.Lease lease) {
        String present = lease.content().holder();
        return present != null && !present.equals(holder);
    }

    private LeasePort.Content content(@Nullable String newHolder, LeaseNote newNote) {
        return new LeasePort.Content(newHolder, duration, clock.now().truncatedTo(ChronoUnit.MICROS), newNote.format());
    }

    private static UpshiftException heldBy(@Nullable String other) {
        return new UpshiftException(
                Reason.LOCK_HELD,
                "Another run" + (other == null ? "" : " (" + other + ")")
                        + " holds the cluster's lock, and only one may change a cluster at a time.",
                "Wait for that run to finish; 'upshift status' shows its progress. If that run has "
                        + "crashed, the next run takes over its lock automatically.");
    }
}
