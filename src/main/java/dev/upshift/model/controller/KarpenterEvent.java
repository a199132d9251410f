package dev.upshift.model.controller;

import dev.upshift.model.ObjectRef;
import java.time.Instant;

/** A Kubernetes event about a NodeClaim or a NodePool. Karpenter repeats it every few minutes for as long as it is true. */
public record KarpenterEvent(ObjectRef about, String reason, String message, Instant lastSeen) {
    public static final String DISRUPTION_BLOCKED = "DisruptionBlocked";
    public static final String NO_CAPACITY = "InsufficientCapacityError";
}
