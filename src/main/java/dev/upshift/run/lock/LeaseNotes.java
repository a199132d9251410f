package dev.upshift.run.lock;

import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.observe.NoteReader;
import dev.upshift.port.LeasePort;
import dev.upshift.port.ReadPorts;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads a cluster's {@link LeaseNote} without taking the lock. */
public final class LeaseNotes {
    private LeaseNotes() {}

    /** From the Lease or, if that has been deleted, from the newest copy. */
    public static LeaseNote read(ReadPorts ports) {
        return of(ports.lease().read().orElse(null), ports);
    }

    /**
     * As {@link #read}, for a caller that has read the Lease or found it missing. A damaged copy counts as missing. No older
     * one takes its place, because that may list changes that have since been undone.
     */
    public static LeaseNote of(LeasePort.@Nullable Lease lease, ReadPorts ports) {
        String text = NoteReader.of(ports).textOf(lease);
        try {
            return LeaseNote.parse(text);
        } catch (UpshiftException e) {
            if (lease != null || e.problem().reason() == Reason.NEWER_FORMAT) {
                throw e;
            }
            return LeaseNote.EMPTY;
        }
    }

    /** Returns an empty state if the state cannot be parsed. {@code apply} reports that error. */
    public static LeaseNote in(Snapshot snapshot) {
        return LeaseNote.tryParse(
                        Objects.requireNonNullElse(snapshot.detailsOrUnknown().note(), ""))
                .orElse(LeaseNote.EMPTY);
    }
}
