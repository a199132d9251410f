package dev.upshift.plan;

/** Whether a run may end while an action is in progress. */
public enum Leaving {
    /** The action goes on by itself, so a run that finds the applications unhealthy still follows it to its end. */
    NOT_BEFORE_ITS_END,
    /** Nothing changes while no run is there. */
    BETWEEN_CHANGES,
    /** Nothing is left half done and no progress is lost, so the action starts even if it cannot end before a deadline. */
    AT_NO_COST
}
