package dev.upshift.model.settings;

/** The strategy for updating nodes during an upgrade. */
public enum Strategy {
    /** Nodes are updated to the control plane's version after each minor version upgrade. */
    LOCKSTEP,
    /** Nodes lag as far as Kubernetes allows, and are replaced as rarely as possible. */
    SKEW,
    /** All nodes are terminated before the first control plane upgrade, and new nodes launch after the last. */
    OFFLINE
}
