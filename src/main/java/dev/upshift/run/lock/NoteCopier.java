package dev.upshift.run.lock;

import dev.upshift.model.Finding;
import dev.upshift.model.Problem;
import dev.upshift.model.RuleId;
import dev.upshift.observe.NoteReader;
import dev.upshift.port.PortException;
import dev.upshift.port.Ports;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Copies the Lease state to a Secret whenever the temporary changes differ, so that they can be undone after the Lease
 * has been deleted. No run depends on a copy, so a failure to write one is only a warning.
 */
public final class NoteCopier {
    /** A webhook that is down makes the API server answer with an error that looks temporary. */
    private static final int MOST_TRIES = 3;

    private final Ports ports;
    private final Consumer<Finding> warnings;
    private @Nullable LeaseNote copied;
    private int failures;
    private boolean hasWarned;

    public NoteCopier(Ports ports, Consumer<Finding> warnings) {
        this.ports = ports;
        this.warnings = warnings;
    }

    /** Only the holder of the lock may call this. */
    public void copy(LeaseNote current) {
        // An undo with nothing left to undo would only be reported a second time.
        LeaseNote note = current.brackets().isEmpty() ? current.withUndo(null) : current;
        if (copied != null && saysTheSame(copied, note)) {
            return;
        }
        try {
            write(note);
        } catch (PortException e) {
            if (e.kind() == PortException.Kind.CREDENTIALS_EXPIRED || (e.mayPass() && ++failures < MOST_TRIES)) {
                throw e;
            }
            if (!note.brackets().isEmpty()) {
                warnOnce(e.problem());
            }
        }
        copied = note;
    }

    private void write(LeaseNote note) {
        NoteReader reader = NoteReader.of(ports);
        int count = reader.countCopies();
        // Copies cannot be changed, so a damaged one is followed by a good one.
        if (LeaseNote.tryParse(reader.copy(count))
                .filter(newest -> saysTheSame(newest, note))
                .isEmpty()) {
            ports.backups().create(NoteReader.nameOfCopy(count + 1), note.format());
        }
        failures = 0;
    }

    /** A plan's progress is not worth a copy, but it matters which plan has taken the temporary changes over, and whether they are being undone. */
    private static boolean saysTheSame(LeaseNote one, LeaseNote other) {
        return one.brackets().equals(other.brackets())
                && one.undo().isPresent() == other.undo().isPresent()
                && (one.brackets().isEmpty()
                        || one.unfinished()
                                .map(PlanProgress::digest)
                                .equals(other.unfinished().map(PlanProgress::digest)));
    }

    private void warnOnce(Problem cause) {
        if (!hasWarned) {
            hasWarned = true;
            warnings.accept(Finding.warning(RuleId.CHANGES_NOT_COPIED)
                    .saying(
                            "The record of temporary changes could not be copied to a Secret in kube-system. "
                                    + cause.message(),
                            "Do not delete the Lease kube-system/upshift while temporary changes are in place."));
        }
    }
}
