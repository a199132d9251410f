package dev.upshift.observe;

import dev.upshift.port.BackupPort;
import dev.upshift.port.LeasePort;
import dev.upshift.port.PortException;
import dev.upshift.port.ReadPorts;
import dev.upshift.store.Json;
import org.jspecify.annotations.Nullable;

/**
 * Reads the text of the note in which runs record their plan and their temporary changes. It is on the Lease. In case
 * the Lease is deleted, runs also copy it to write-once Secrets, which are numbered from 1 without gaps.
 */
public record NoteReader(LeasePort leases, BackupPort secrets) {
    public static NoteReader of(ReadPorts ports) {
        return new NoteReader(ports.lease(), ports.backups());
    }

    public static String nameOfCopy(int number) {
        return "upshift-changes-" + number;
    }

    /** Empty text if no run has left a note. */
    public String text() {
        return textOf(leases.read().orElse(null));
    }

    /** As {@link #text}, for a caller that has read the Lease or found it missing. */
    public String textOf(LeasePort.@Nullable Lease lease) {
        if (lease != null) {
            return lease.content().note();
        }
        try {
            String copy = copy(countCopies());
            // Copies are made only as temporary changes come and go, so one without any says nothing about a plan's
            // progress.
            return Json.objectIn(copy)
                            .filter(note -> !note.path("brackets").isEmpty())
                            .isPresent()
                    ? copy
                    : "";
        } catch (PortException e) {
            // An identity that may not read Secrets has not written any either.
            if (e.permission().isEmpty()) {
                throw e;
            }
            return "";
        }
    }

    /** Empty text if there is no such copy. */
    public String copy(int number) {
        return number == 0 ? "" : secrets.read(nameOfCopy(number)).orElse("");
    }

    /** A search by name, since listing Secrets would take a far wider permission. */
    public int countCopies() {
        int present = 0;
        int absent = 1;
        while (exists(absent)) {
            present = absent;
            absent *= 2;
        }
        while (absent - present > 1) {
            int middle = (present + absent) / 2;
            if (exists(middle)) {
                present = middle;
            } else {
                absent = middle;
            }
        }
        return present;
    }

    private boolean exists(int number) {
        return secrets.read(nameOfCopy(number)).isPresent();
    }
}
