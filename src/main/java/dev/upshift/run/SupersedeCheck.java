package dev.upshift.run;

import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.plan.SavedPlan;
import dev.upshift.run.lock.LeaseNote;
import dev.upshift.run.lock.PlanProgress;

/** Only one plan at a time may be unfinished on a cluster. */
final class SupersedeCheck {
    private SupersedeCheck() {}

    /** Returns the Lease state with this plan as the current one, if the user's flags allow that. */
    static LeaseNote of(LeaseNote note, SavedPlan saved, RunOptions options) {
        PlanProgress other = note.unfinishedOtherThan(saved.digest()).orElse(null);
        RunOptions.Supersede supersede = options.supersede();
        if (other != null && (supersede == null || !supersede.matches(other))) {
            throw new UpshiftException(
                    Reason.UNFINISHED_PLAN,
                    "Another plan is unfinished on this cluster: %s, to %s, with %d of %d stages done."
                            .formatted(
                                    other.id(),
                                    other.title(),
                                    other.stagesDone().size(),
                                    other.stages().size()),
                    (options.abandons()
                                    ? "To abandon that plan, add --supersede "
                                    : "Finish that plan, or replace it with this one by adding --supersede ")
                            + other.id() + ".");
        }
        return options.abandons() ? note.abandoned() : note.claimedBy(saved);
    }
}
