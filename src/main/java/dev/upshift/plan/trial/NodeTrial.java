package dev.upshift.plan.trial;

import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;
import dev.upshift.plan.StepId;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Steps that move pods to other nodes while their old nodes stay, so that a run that fails can move them back. */
public sealed interface NodeTrial permits CanaryTrial, MoveTrial {
    static List<NodeTrial> allOf(Plan plan) {
        return Stream.<NodeTrial>concat(CanaryTrial.allOf(plan).stream(), MoveTrial.allOf(plan).stream())
                .toList();
    }

    /** The trial that this step is a part of. */
    static Optional<NodeTrial> around(StepId step, Plan plan) {
        return allOf(plan).stream()
                .filter(trial -> trial.stepIds().contains(step))
                .findFirst();
    }

    Step first();

    /** The step that removes the record which the first step writes. The trial has begun while that record exists. */
    Step last();

    /** Every step that has to be run again after an undo, and every step that undoes a temporary change of the trial. */
    List<Step> steps();

    default List<StepId> stepIds() {
        return steps().stream().map(Step::id).toList();
    }

    /** Once this step has passed, the new nodes are accepted. */
    Step promotion();

    /** The step that takes the old nodes away. Nothing can be undone once it has begun. */
    Step update();

    /** Whether a failure of this pod, on this node, counts against the new nodes. */
    boolean tests(Node node, Pod pod);

    /** Such as "canary of node group apps". */
    String title();

    /** A sentence that says what the cluster is like after an undo. */
    String afterUndo();
}
