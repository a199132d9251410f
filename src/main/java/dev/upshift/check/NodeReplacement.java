package dev.upshift.check;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.NodeSet;

/**
 * An upcoming replacement of a set of nodes.
 *
 * @param consented an explicit flag accepts the replacement's effect on PDBs and local data
 * @param handedOff the nodes are replaced in a manual step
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
    /** Fargate pods are replaced by a rollout, which ignores PDBs. All other nodes are drained. */
    public boolean evicts() {
        return nodes.compute() != Compute.FARGATE;
    }
}
