package dev.upshift.plan.planner.draft;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Words;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.kube.Pod;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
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
        @Nullable Nodegroup group) {
    /** Such as "3 nodes and 7 pods". */
    public String describe(String conjunction) {
        return Words.count(size, "node") + " " + conjunction + " " + Words.count(pods.size(), "pod");
    }

    /** Describes what draining the nodes permanently destroys, in sentences that each begin with a space. */
    public String losses() {
        SortedSet<ObjectRef> withData = new TreeSet<>();
        SortedSet<String> bare = new TreeSet<>();
        for (Pod pod : pods) {
            if (!pod.spec().emptyDirs().isEmpty()) {
                withData.add(pod.controllerOrSelf());
            }
            if (pod.controller() == null) {
                bare.add(pod.ref().path());
            }
        }
        return (withData.isEmpty() ? "" : " Deletes the emptyDir data of " + Words.some(withData) + ".")
                + (bare.isEmpty() ? "" : " Pods with no controller are not recreated: " + Words.some(bare) + ".");
    }
}
