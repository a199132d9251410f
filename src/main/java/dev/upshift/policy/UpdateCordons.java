package dev.upshift.policy;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.kube.Node;
import java.time.Instant;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Tells the cordons that a failed node group update left from a user's own. EKS cordons all of a group's old nodes at
 * once, and labels them to take them out of load balancers. It leaves no other mark.
 *
 * @param members the group's nodes
 * @param failedAt when the failed update began
 * @param oldVersion the version that it moved away from
 */
public record UpdateCordons(List<Node> members, Instant failedAt, KubeVersion oldVersion) {
    /** @param cordonedBefore the nodes that are known to have been cordoned before the update */
    public List<Node> left(Collection<String> cordonedBefore) {
        List<Node> old = members.stream().filter(this::isOld).toList();
        boolean allCordoned = old.stream().allMatch(Node::cordoned);
        boolean labelIsFromEks = labelIsFromEks();
        Set<String> usersOwn = new HashSet<>(cordonedBefore);
        return old.stream()
                .filter(node -> node.cordoned() && !usersOwn.contains(node.name()))
                .filter(node -> node.label(Node.CORDON_MARK).isEmpty())
                .filter(node -> allCordoned || (labelIsFromEks && isExcluded(node)))
                .toList();
    }

    /** If nodes that take pods have the label too, it is part of the group's configuration. */
    public boolean labelIsFromEks() {
        return members.stream().noneMatch(node -> !node.cordoned() && !isOld(node) && isExcluded(node));
    }

    private boolean isOld(Node node) {
        return !node.kubelet().isAfter(oldVersion) && !node.createdAt().isAfter(failedAt);
    }

    private static boolean isExcluded(Node node) {
        return node.label(Node.UNBALANCED_LABEL).isPresent();
    }
}
