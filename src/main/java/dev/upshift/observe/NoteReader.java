package dev.upshift.observe;

import dev.upshift.port.BackupPort;
import dev.upshift.port.LeasePort;
import dev.upshift.port.PortException;
import dev.upshift.port.Ports;

/**
 * Reads the text of the note in which runs record their plan and their temporary changes. It is on the Lease. In case
 * the Lease is deleted, runs also copy it to write-once Secrets, which are numbered from 1 without gaps.
 */
public record NoteReader(LeasePort leases, BackupPort secrets) {
    public static NoteReader of(Ports ports) {
        return new NoteReader(ports.lease(), ports.backups());
    }

    public static String nameOfCopy(int number) {
        return "upshift-changes-" + number;
    }

    /** Empty text if no run has left a note. */
    public String text() {
        return leases.read().map(lease -> lease.content().note()).orElseGet(this::newestCopy);
    }

    /** Empty text if there is none. An identity that may not read Secrets has not written any either. */
    public String newestCopy() {
        try {
            int count = countCopies();
            return count == 0 ? "" : secrets.read(nameOfCopy(count)).orElse("");
        } catch (PortException e) {
            if (e.permission().isEmpty()) {
                throw e;
            }
            return "";
        }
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
