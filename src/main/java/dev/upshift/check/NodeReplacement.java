package dev.upshift.check;

import dev.upshift.check.Rule.Situation;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.NodeSet;
import java.util.Set;

/**
 * An upcoming replacement of a set of nodes.
 *
 * @param canaryNodes the size of the temporary node group that is yet to be created for it
 */
public record NodeReplacement(
        NodeSet nodes, KubeVersion to, ProjectedVersions projected, Set<Situation> situations, int canaryNodes) {

    public static NodeReplacement of(NodeSet nodes, KubeVersion to, Situation... situations) {
        return new NodeReplacement(nodes, to, ProjectedVersions.NONE, Set.of(situations), 0);
    }

    public boolean isForced() {
        return situations.contains(Situation.FORCED);
    }

    public boolean isManual() {
        return situations.contains(Situation.MANUAL_STEP);
    }

    public boolean isOwnDrain() {
        return situations.contains(Situation.OWN_DRAIN);
    }

    /** Fargate pods are replaced by a rollout, which ignores PDBs. All other nodes are drained. */
    public boolean evicts() {
        return nodes.compute() != Compute.FARGATE;
    }

    /** Auto Mode is Karpenter, run by AWS. */
    public boolean isByKarpenter() {
        return nodes.compute() == Compute.KARPENTER || nodes.compute() == Compute.AUTO_MODE;
    }
}
