package dev.upshift.plan.planner.migration;

import static dev.upshift.model.UpshiftException.usage;

import dev.upshift.model.Finding;
import dev.upshift.model.RuleId;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.kube.Label;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.plan.planner.draft.ClusterIndex;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The node group that pods are moved to.
 *
 * @param label a custom label of the node group's nodes, used to pin pods instead of the node group's name
 */
public record MoveDestination(String nodegroup, @Nullable Label label) {
    public Label pin() {
        return label == null ? Label.ofNodegroup(nodegroup) : label;
    }

    /** Refuses a label that new nodes of the node group would lack. */
    public void requireLabelOn(Nodegroup group, ClusterIndex index) {
        boolean onNodes = label == null
                || label.equals(Label.ofNodegroup(nodegroup))
                || label.value().equals(group.labels().get(label.key()))
                || index.snapshot().kubernetes().nodesOf(group.name()).stream()
                        .anyMatch(node -> label.value().equals(node.labels().get(label.key())));
        if (!onNodes) {
            throw usage(
                    "The nodes of node group " + group.name() + " do not have the label " + label
                            + ", so pods pinned to it would not run there.",
                    "Add the label to the node group, or name another label.");
        }
    }

    public Optional<Finding> advice() {
        return label != null
                ? Optional.empty()
                : Optional.of(Finding.info(RuleId.PINNED_BY_NAME)
                        .about(NodeSet.nodegroup(nodegroup).ref())
                        .saying(
                                "Workloads are pinned to the name of node group " + nodegroup
                                        + ", so they must be edited again when that node group is replaced.",
                                "Give the node group a label of your own, and plan with --pin KEY=VALUE."));
    }
}
