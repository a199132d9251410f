package dev.upshift.run.lock;

import dev.upshift.model.UpshiftException;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.observe.NoteReader;
import dev.upshift.port.Ports;
import java.util.Objects;

/** Reads a cluster's {@link LeaseNote} without taking the lock. */
public final class LeaseNotes {
    private LeaseNotes() {}

    /** From the Lease or, if that has been deleted, from the newest copy. */
    public static LeaseNote read(Ports ports) {
        return ports.lease()
                .read()
                .map(lease -> LeaseNote.parse(lease.content().note()))
                .orElseGet(() -> copied(ports));
    }

    /** Copies are made only as temporary changes come and go, so one without any says nothing about a plan's progress. */
    public static LeaseNote copied(Ports ports) {
        LeaseNote copy = LeaseNote.parse(NoteReader.of(ports).newestCopy());
        return copy.brackets().isEmpty() ? LeaseNote.EMPTY : copy;
    }

    /** Returns an empty state if the state cannot be parsed. {@code apply} reports that error. */
    public static LeaseNote in(Snapshot snapshot) {
        try {
            return LeaseNote.parse(
                    Objects.requireNonNullElse(snapshot.surroundingsOrUnknown().note(), ""));
        } catch (UpshiftException unreadable) {
            return LeaseNote.EMPTY;
        }
    }
}
