package dev.upshift.model.settings;

/** How many steps of a kind may run at once. Each is 1 unless the settings say more. */
public enum Limit {
    NODEGROUPS,
    ADDONS,
    RESTARTS,
    /** Nodes that Upshift's own drain empties at once. */
    DRAINS
}
