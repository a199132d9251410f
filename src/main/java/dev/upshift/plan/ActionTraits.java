package dev.upshift.plan;

import dev.upshift.model.settings.Limit;
import java.util.Optional;

/**
 * What planners, gates and the executor need to know about any action.
 *
 * @param result the lasting change that it makes: a version, a deletion, or the goal of a manual step
 * @param gatedOncePerRun the gate does not run again between the changes that the action makes
 * @param limit the setting that says how many such actions may run at once
 */
record ActionTraits(Optional<Goal> result, Gate gate, boolean gatedOncePerRun, Optional<Limit> limit, Leaving leaving) {
    static final ActionTraits NONE =
            new ActionTraits(Optional.empty(), new Gate.None(), false, Optional.empty(), Leaving.NOT_BEFORE_ITS_END);

    static ActionTraits of(Action action) {
        return action.accept(TraitsByAction.INSTANCE);
    }

    static ActionTraits achieving(Goal goal) {
        return new ActionTraits(
                Optional.of(goal), new Gate.None(), false, Optional.empty(), Leaving.NOT_BEFORE_ITS_END);
    }

    ActionTraits gatedBy(Gate checks) {
        return new ActionTraits(result, checks, false, limit, leaving);
    }

    ActionTraits gatedOncePerRunBy(Gate checks) {
        return new ActionTraits(result, checks, true, limit, leaving);
    }

    ActionTraits limitedBy(Limit setting) {
        return new ActionTraits(result, gate, gatedOncePerRun, Optional.of(setting), leaving);
    }

    ActionTraits left(Leaving when) {
        return new ActionTraits(result, gate, gatedOncePerRun, limit, when);
    }
}
