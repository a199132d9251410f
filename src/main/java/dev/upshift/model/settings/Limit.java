package dev.upshift.model.settings;

/**
 * The concurrency limits: the number of steps of each kind that may run at once. Each is 1 unless the settings say
 * more.
 */
public enum Limit {
    NODEGROUPS,
    ADDONS,
    RESTARTS,
    /** Nodes that Upshift's own drain empties at once. */
    DRAINS
}
