package dev.upshift.plan;

/** The safety checks that run immediately before an action. */
public enum Gate {
    /** The action disrupts nothing, or it only undoes a temporary change. */
    NONE,
    /** Only the applications' health is checked. Every gate below checks it too. */
    HEALTH,
    CONTROL_PLANE,
    NODES,
    /** Upshift itself moves pods, or prepares to. */
    PODS,
    /** The action starts a canary. What would block the node group update is found before the canary costs any time. */
    CANARY,
    /** The action lets Karpenter replace nodes. */
    DRIFT,
    /** The action takes all the nodes of a node group or a NodePool away. */
    OUTAGE
}
