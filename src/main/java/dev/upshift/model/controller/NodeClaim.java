package dev.upshift.model.controller;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Karpenter's record of one node, from its launch to its termination.
 *
 * @param node missing until the node has joined the cluster
 * @param launchError Karpenter's reason why EC2 has not launched the instance
 */
public record NodeClaim(
        String name,
        String nodePool,
        @Nullable String node,
        Instant createdAt,
        boolean drifted,
        boolean deleting,
        @Nullable String launchError) {}
