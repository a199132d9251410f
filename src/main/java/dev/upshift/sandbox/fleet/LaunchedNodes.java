package dev.upshift.sandbox.fleet;

import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Taint;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * A sandbox cannot read user data, so it copies a new node from one that exists. A real node starts without the labels and taints
 * that were put on the others while they ran, so the copy leaves those out.
 */
public final class LaunchedNodes {
    private static final Set<String> LATER_LABELS =
            Set.of(Node.CORDON_MARK, Node.DRAIN_MARK, Node.CANARY_MARK, Node.UNBALANCED_LABEL);
    /** Those of Upshift, Cluster Autoscaler, Karpenter and a node group update. */
    private static final Set<String> LATER_TAINTS = Set.of(
            Taint.NOT_CANARY.key(),
            "ToBeDeletedByClusterAutoscaler",
            "DeletionCandidateOfClusterAutoscaler",
            "karpenter.sh/disrupted",
            Node.NODEGROUP_LABEL);

    private static final String CONDITION_PREFIX = "node.kubernetes.io/";

    private LaunchedNodes() {}
    /** The labels that the node had when it joined, in a map that the caller may change. */
    public static Map<String, String> labelsOf(Node node) {
        Map<String, String> labels = new TreeMap<>(node.labels());
        labels.keySet().removeAll(LATER_LABELS);
        return labels;
    }
    /** The taints that the node had when it became Ready. */
    public static List<Taint> taintsOf(Node node) {
        return node.taints().stream()
                .filter(taint ->
                        !LATER_TAINTS.contains(taint.key()) && !taint.key().startsWith(CONDITION_PREFIX))
                .toList();
    }
}
