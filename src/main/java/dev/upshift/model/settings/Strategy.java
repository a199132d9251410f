package dev.upshift.model.settings;

/** How nodes keep up with the control plane. */
public enum Strategy {
    /** Nodes are brought level after every hop. */
    LOCKSTEP,
    /** Nodes lag as far as Kubernetes allows, and are replaced as seldom as possible. */
    SKEW,
    /** Every node goes before the first hop, and comes back after the last. */
    OFFLINE
}
