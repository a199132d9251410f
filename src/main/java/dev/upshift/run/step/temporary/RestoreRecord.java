package dev.upshift.run.step.temporary;

import static java.util.Objects.requireNonNull;

import dev.upshift.plan.Action;
import dev.upshift.plan.TemporaryAction;
import dev.upshift.run.lock.LeaseNote;
import dev.upshift.run.lock.RecordedChange;
import dev.upshift.run.step.api.StepContext;
import java.util.Optional;

/**
 * The record of how to undo one temporary change. It is written before the change, with the cluster's current value.
 *
 * @param planned as the plan has it, with the value of planning day
 */
record RestoreRecord(StepContext context, RecordedChange planned) {
    boolean isWritten() {
        return context.note().find(planned).isPresent();
    }

    /**
     * Writes the record, or corrects it if someone has changed the value since an earlier run wrote it.
     *
     * @return whether that took a write, so that the change itself must wait for its next turn
     */
    boolean update() {
        LeaseNote note = context.note();
        RecordedChange written = note.find(planned).orElse(null);
        TemporaryAction made = requireNonNull(planned.made());
        Optional<TemporaryAction> found = new PresentValues(context).restoreFor(made, planned.restore());
        if (written != null) {
            // Where two changes of one setting are in place, the value that is found is the other change's.
            boolean isAlone = note.brackets().stream().filter(written::overlaps).count() == 1;
            Optional<TemporaryAction> edited = found.filter(now -> isAlone && !now.equals(made))
                    .map(now -> keepingSizes(now, written.restore()))
                    .filter(now -> !now.equals(written.restore()));
            edited.ifPresent(now -> context.ledger().amend(old -> old.replace(written, planned.restoring(now))));
            return edited.isPresent();
        }
        // A plan takes over another's change of the same setting, since only that one knows the user's value.
        RecordedChange inherited = note.brackets().stream()
                .filter(other -> !other.plan().equals(planned.plan()) && other.overlaps(planned))
                .findFirst()
                .orElse(null);
        context.ledger()
                .amend(old -> inherited == null
                        ? old.open(planned.restoring(found.orElse(planned.restore())))
                        : old.replace(
                                inherited, planned.restoring(inherited.changesNothing() ? made : inherited.restore())));
        return true;
    }

    /** A node group that is only partly back from an outage, such as with a test node, must not lower the sizes to restore. */
    private static TemporaryAction keepingSizes(TemporaryAction found, TemporaryAction recorded) {
        return found instanceof Action.ScaleNodegroup now && recorded instanceof Action.ScaleNodegroup before
                ? new Action.ScaleNodegroup(
                        now.nodegroup(), now.to().atLeast(before.to()), now.volumeZones(), now.growsUpTo())
                : found;
    }
}
