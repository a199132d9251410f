package dev.upshift.check;

/** A kind of cluster change to which some rules do not apply. */
public enum Situation {
    /**
     * Upshift drains the nodes itself. It separately checks that the pods fit, and requires explicit flags for losses.
     */
    OUR_DRAIN,
    /** A node group is updated while it has no nodes, so nothing surges and no pod is evicted. */
    OFFLINE_ROLL,
    /** The control plane is upgraded during an outage, when nothing can be running. */
    HOP_WITHOUT_NODES
}
