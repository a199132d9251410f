package dev.upshift.plan.trial;

import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.settings.CanarySize;
import dev.upshift.plan.CanaryAction;
import dev.upshift.plan.Goal;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;
import dev.upshift.plan.StepId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The steps of a plan that try a new version for one managed node group, update that node group, and clean up.
 *
 * @param steps in order, from choosing the old nodes to removing their marks
 * @param update the node group update, or the manual step for it
 */
public record CanaryTrial(CanaryAction.SetTemporaryNodegroup group, List<Step> steps, Step promotion, Step update)
        implements NodeTrial {
    /** The canary that this step is a part of. */
    public static Optional<CanaryTrial> around(StepId step, Plan plan) {
        return NodeTrial.around(step, plan)
                .filter(CanaryTrial.class::isInstance)
                .map(CanaryTrial.class::cast);
    }

    public static List<CanaryTrial> allOf(Plan plan) {
        List<Step> all = plan.steps();
        List<CanaryTrial> trials = new ArrayList<>();
        int start = 0;
        for (int index = 0; index < all.size(); index++) {
            if (all.get(index).action() instanceof CanaryAction.SetCanaryNodes nodes) {
                if (nodes.marked()) {
                    start = index;
                } else {
                    of(all.subList(start, index + 1), all.subList(start, all.size()))
                            .ifPresent(trials::add);
                }
            }
        }
        return trials;
    }

    /** Empty if a part is missing, which the validator refuses. */
    private static Optional<CanaryTrial> of(List<Step> steps, List<Step> fromHere) {
        Optional<Step> promotion = steps.stream()
                .filter(step -> step.action() instanceof CanaryAction.PromoteCanary)
                .findFirst();
        return steps.stream()
                .flatMap(step -> step.action(CanaryAction.SetTemporaryNodegroup.class).stream())
                .findFirst()
                .flatMap(group -> promotion.flatMap(promoting -> fromHere.stream()
                        .filter(step -> updates(step, group))
                        .findFirst()
                        .map(update -> new CanaryTrial(group, steps, promoting, update))));
    }

    private static boolean updates(Step step, CanaryAction.SetTemporaryNodegroup group) {
        return step.action()
                .aim()
                .equals(Optional.of(new Goal.KubeletsAt(NodeSet.nodegroup(group.like()), group.version())));
    }

    @Override
    public Step first() {
        return steps.get(0);
    }

    /** The step that removes the old nodes' marks. Its record is the first to be written, and the last to be removed. */
    @Override
    public Step last() {
        return steps.get(steps.size() - 1);
    }

    /** Whether the step is the promotion, or comes before it. */
    public boolean testsWith(Step step) {
        List<StepId> ids = stepIds();
        return ids.subList(0, ids.indexOf(promotion.id()) + 1).contains(step.id());
    }

    @Override
    public boolean tests(Node node, Pod pod) {
        return node.isIn(group.name());
    }

    @Override
    public String title() {
        return "canary of node group " + group.like();
    }

    @Override
    public String afterUndo() {
        return "Node group " + group.like() + " was not updated, and the temporary node group is deleted.";
    }

    public CanarySize size() {
        return ((CanaryAction.SetCanaryNodes) first().action()).size();
    }
}
