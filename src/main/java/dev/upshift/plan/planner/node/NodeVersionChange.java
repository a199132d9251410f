package dev.upshift.plan.planner.node;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.Words;
import dev.upshift.model.kube.Pod;
import dev.upshift.plan.Action;
import dev.upshift.plan.Goal;
import dev.upshift.plan.planner.draft.IndexedNodes;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;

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

    Action.Handoff handoff(Owner owner, List<String> edit) {
        Goal goal = new Goal.KubeletsAt(nodes.set(), to);
        return new Action.Handoff(owner, goesBack() ? new Goal.Back(goal) : goal, edit);
    }

    boolean goesBack() {
        return to.isBefore(from);
    }

    /** Describes what draining the nodes permanently destroys, in sentences that each begin with a space. */
    public String losses() {
        SortedSet<ObjectRef> withData = new TreeSet<>();
        SortedSet<String> bare = new TreeSet<>();
        for (Pod pod : nodes.pods()) {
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
