package dev.upshift.run.lock;

import dev.upshift.model.Snapshot;
import dev.upshift.model.UpshiftException;
import dev.upshift.observe.NoteReader;
import dev.upshift.port.Ports;
import java.util.Objects;

/** Reads a cluster's {@link Note} without taking the lock. */
public final class Notes {
    private Notes() {}

    /** From the Lease or, if that has been deleted, from the newest copy. */
    public static Note read(Ports ports) {
        return ports.lease()
                .read()
                .map(lease -> Note.parse(lease.content().note()))
                .orElseGet(() -> copied(ports));
    }

    /** Copies are made only as temporary changes come and go, so one without any says nothing about a plan's progress. */
    public static Note copied(Ports ports) {
        Note copy = Note.parse(NoteReader.of(ports).newestCopy());
        return copy.brackets().isEmpty() ? Note.EMPTY : copy;
    }

    /** A note that cannot be read is left for {@code apply} to refuse. */
    public static Note in(Snapshot snapshot) {
        try {
            return Note.parse(
                    Objects.requireNonNullElse(snapshot.surroundingsOrUnknown().note(), ""));
        } catch (UpshiftException unreadable) {
            return Note.EMPTY;
        }
    }
}
