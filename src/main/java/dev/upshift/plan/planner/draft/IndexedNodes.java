package dev.upshift.plan.planner.draft;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.kube.Pod;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A node set as it was when the snapshot was taken.
 *
 * @param pods the running pods that must leave with the nodes; a DaemonSet's are not among them
 * @param group the managed node group, if these nodes belong to one
 */
public record IndexedNodes(
        NodeSet set,
        int size,
        KubeVersion oldest,
        KubeVersion newest,
        List<Pod> pods,
        @Nullable Nodegroup group) {}
