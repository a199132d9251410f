package dev.upshift.check;

/** A way of changing a cluster in which what some rules find means nothing. */
public enum Situation {
    /** Upshift drains the nodes itself. It checks the fit, and asks consent for losses, apart. */
    OUR_DRAIN,
    /** A group is rolled while it has no nodes, so nothing surges and no pod is evicted. */
    OFFLINE_ROLL,
    /** The control plane moves during an outage, when nothing can be running. */
    HOP_WITHOUT_NODES
}
