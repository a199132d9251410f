package dev.upshift.port;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The Lease {@code kube-system/upshift}: the cluster's lock, and the record of its unfinished plan. */
public interface LeasePort {
    Optional<Lease> read();

    interface Writer extends LeasePort {
        /** Fails with {@link PortException.Kind#CONFLICT} if the Lease exists. */
        Lease create(Content content);

        /** Fails with {@link PortException.Kind#CONFLICT} if the Lease has changed or gone since that revision. */
        Lease replace(String revision, Content content);
    }

    /** The revision changes with every write that changes the content. */
    record Lease(String revision, Content content) {}

    /**
     * @param holder missing when nobody holds the lock
     * @param duration exact, although a Lease's own field has only whole seconds
     * @param renewedAt to the microsecond
     * @param note opaque text, kept in an annotation
     */
    record Content(@Nullable String holder, Duration duration, Instant renewedAt, String note) {}
}
