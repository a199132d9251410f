package dev.upshift.run;

import dev.upshift.model.UpshiftException;
import dev.upshift.model.settings.Timeout;
import dev.upshift.port.PortException;
import dev.upshift.run.journal.Event;
import dev.upshift.run.journal.Narrator;
import dev.upshift.run.step.Patience;
import dev.upshift.run.step.UnreadEvidence;
import java.util.Optional;
import java.util.function.Supplier;

/** A failed read is never a failed step. This lets a run ride out calls that get no answer, up to a setting. */
final class Outage {
    private final Patience patience;
    private final Narrator narrator;
    private boolean struck;

    Outage(Run run, Narrator narrator) {
        patience = new Patience(run.ports().clock(), run.settings().timeout(Timeout.UNREACHABLE));
        this.narrator = narrator;
    }

    static boolean mayPass(UpshiftException failure) {
        if (failure instanceof PortException call) {
            // A conflict means that the world moved between a look and a change: the next look settles it.
            return call.kind() == PortException.Kind.UNAVAILABLE || call.kind() == PortException.Kind.CONFLICT;
        }
        return failure instanceof UnreadEvidence unread && !unread.isDenied();
    }

    /** Empty if the work met an outage, and has to be tried again after a pause. */
    <T> Optional<T> attempt(Supplier<T> work) {
        try {
            return Optional.of(work.get());
        } catch (UpshiftException e) {
            if (!mayPass(e) || patience.hasRunOut()) {
                throw e;
            }
            struck = true;
            narrator.ofRun(
                    Event.Type.WAITING, null, "Trying again. " + e.problem().message());
            return Optional.empty();
        }
    }

    /** At each pause. The outage is over once all that was tried since the last pause got its answer. */
    void endRound() {
        if (!struck) {
            patience.reset();
        }
        struck = false;
    }
}
