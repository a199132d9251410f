package dev.upshift.check;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.NodeSet;

/**
 * A set of nodes is about to be replaced.
 *
 * @param consented the user accepted by name what the replacement does to budgets and local data
 * @param handedOff someone else replaces them, in a way of their own
 * @param byOurDrain Upshift evicts the pods itself, and surges a Deployment's only pod
 */
public record NodeReplacement(
        NodeSet nodes,
        KubeVersion to,
        boolean consented,
        boolean handedOff,
        ProjectedVersions provisions,
        boolean byOurDrain) {
    public NodeReplacement(
            NodeSet nodes, KubeVersion to, boolean consented, boolean handedOff, ProjectedVersions provisions) {
        this(nodes, to, consented, handedOff, provisions, false);
    }
    /** Fargate pods are replaced by a rollout, which asks no budget. All other nodes are drained. */
    public boolean evicts() {
        return nodes.compute() != Compute.FARGATE;
    }
}
