package dev.upshift.plan;

import dev.upshift.model.settings.Limit;
import java.util.Optional;

/**
 * What the executor does before it lets an action start.
 *
 * @param limit the setting that says how many such actions may run at once
 */
public record Precautions(Gate gate, Optional<Limit> limit) {
    /** The safety checks that run immediately before an action. */
    public enum Gate {
        /** The action disrupts nothing, or it only undoes a temporary change. */
        NONE,
        CONTROL_PLANE,
        NODES,
        /** Upshift itself moves pods, or prepares to. */
        PODS,
        /** The action lets Karpenter replace nodes. */
        DRIFT,
        /** The action takes all the nodes of a node group or a NodePool away. */
        OUTAGE
    }

    public static Precautions of(Action action) {
        return action.accept(PrecautionsByAction.INSTANCE);
    }
}
