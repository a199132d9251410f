package dev.upshift.plan.planner.node;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.Owner;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.plan.Action;
import dev.upshift.plan.Goal;
import dev.upshift.plan.NodeImage;
import dev.upshift.plan.planner.draft.IndexedNodes;
import java.util.List;
import java.util.Optional;

/**
 * The decision to bring a node set's kubelets to the control plane's version.
 *
 * @param reason why now, as a sentence
 */
public record NodeVersionChange(IndexedNodes nodes, KubeVersion from, KubeVersion to, String reason) {
    String why() {
        return from.equals(to)
                ? "Updates " + nodes.set() + " at " + to + ". " + reason
                : "Updates %s from %s to %s. %s".formatted(nodes.set(), from, to, reason);
    }

    Action.Handoff manualStep(Owner owner, String... edit) {
        return manualStep(owner, List.of(edit));
    }

    Action.Handoff manualStep(Owner owner, List<String> edit) {
        Goal goal = new Goal.KubeletsAt(nodes.set(), to);
        return new Action.Handoff(owner, goesBack() ? new Goal.Back(goal) : goal, edit);
    }

    /** If the Kubernetes version stays, only the AMI shows whether the user has made the update. */
    Action.Handoff manualStep(Owner owner, Optional<NodeImage> image, List<String> edit) {
        Nodegroup group = nodes.group();
        return group != null && image.isPresent() && from.equals(to)
                ? new Action.Handoff(
                        owner, new Goal.ImageAt(group.name(), to, image.get().wanted()), edit)
                : manualStep(owner, edit);
    }

    boolean goesBack() {
        return to.isBefore(from);
    }
}
