package dev.upshift.check.versions;

import dev.upshift.check.Evidence;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.NodeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds the node sets that use a custom image, which no update to an EKS-optimized AMI brings up to date. */
final class OwnImages {
    private OwnImages() {}

    static boolean includes(NodeSet set, Evidence evidence) {
        return switch (set.compute()) {
            case MANAGED ->
                evidence.groupOf(set)
                        .filter(group -> group.amiType().isCustom())
                        .isPresent();
            case SELF_MANAGED, HYBRID, KARPENTER -> true;
            case FARGATE, AUTO_MODE -> false;
        };
    }

    static Stream<NodeSet> where(Evidence evidence, Predicate<Node> someNode) {
        return evidence.nodeSets().keySet().stream()
                .filter(set -> includes(set, evidence)
                        && evidence.nodesOf(set).stream().anyMatch(someNode));
    }
}
