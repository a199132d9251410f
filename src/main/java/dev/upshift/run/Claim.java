package dev.upshift.run;

import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.plan.SavedPlan;
import dev.upshift.run.lock.Note;
import dev.upshift.run.lock.PlanInHand;

/** Only one plan at a time may be unfinished on a cluster. */
final class Claim {
    private Claim() {}

    /** The note with this plan in hand, if the user's flags allow that. */
    static Note of(Note note, SavedPlan saved, RunOptions options) {
        PlanInHand other = note.unfinished()
                .filter(plan -> note.progressOf(saved).isEmpty())
                .orElse(null);
        RunOptions.Supersede supersede = options.supersede();
        if (other != null && (supersede == null || !other.digest().startsWith(supersede.digestPrefix()))) {
            throw new UpshiftException(
                    Reason.UNFINISHED_PLAN,
                    "Another plan is unfinished on this cluster: %s, to %s, with %d of %d stages done."
                            .formatted(
                                    other.id(),
                                    other.title(),
                                    other.stagesDone().size(),
                                    other.stages().size()),
                    (options.abandons()
                                    ? "To give that plan up, add --supersede "
                                    : "Finish that plan, or replace it with this one by adding --supersede ")
                            + other.id() + ".");
        }
        return options.abandons() ? note.abandoned() : note.claimedBy(saved);
    }
}
