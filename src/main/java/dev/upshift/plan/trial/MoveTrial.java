package dev.upshift.plan.trial;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.plan.Action;
import dev.upshift.plan.CanaryAction;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;
import java.util.List;
import java.util.Optional;

/**
 * The steps of a plan that move a node group's pods to other nodes and soak, before that node group is deleted.
 *
 * @param steps from the first to the end of the stage, which does nothing else
 * @param promotion the soak
 * @param update the deletion of the node group, or the manual step for it
 */
public record MoveTrial(Step first, Step last, List<Step> steps, Step promotion, Step update) implements NodeTrial {
    /** A trial that lacks a part is left out, and the validator refuses its plan. */
    public static List<MoveTrial> allOf(Plan plan) {
        return plan.steps().stream()
                .filter(step -> step.action() instanceof CanaryAction.SetMoveTrial trial && trial.begins())
                .flatMap(first -> of(first, plan).stream())
                .toList();
    }

    private static Optional<MoveTrial> of(Step first, Plan plan) {
        List<Step> stage = plan.stepsOf(first.stage());
        List<Step> steps = stage.subList(stage.indexOf(first), stage.size());
        Optional<Step> last = plan.openedBy(first).flatMap(change -> plan.step(change.close()));
        Optional<Step> soak = steps.stream()
                .filter(step -> step.action() instanceof Action.Soak)
                .findFirst();
        Optional<Step> deletion =
                steps.stream().filter(step -> step.deletes().isPresent()).findFirst();
        return last.isPresent() && soak.isPresent() && deletion.isPresent()
                ? Optional.of(new MoveTrial(first, last.get(), steps, soak.get(), deletion.get()))
                : Optional.empty();
    }

    @Override
    public boolean tests(Node node, Pod pod) {
        CanaryAction.SetMoveTrial move = move();
        String replacement = move.replacement();
        if (replacement != null) {
            return node.isIn(replacement);
        }
        ObjectRef owner = pod.controllerOrSelf();
        return !node.isIn(move.nodegroup())
                && (move.tenants().stream().anyMatch(tenant -> tenant.workload().equals(owner))
                        || move.repins().stream()
                                .anyMatch(repin -> repin.workload().equals(owner)));
    }

    @Override
    public String title() {
        return (move().replacement() == null ? "retirement" : "replacement") + " of node group " + move().nodegroup();
    }

    @Override
    public String afterUndo() {
        return "Node group " + move().nodegroup() + " is kept and uncordoned"
                + (move().replacement() == null ? "." : ", and no node group that this plan created remains.");
    }

    private CanaryAction.SetMoveTrial move() {
        return (CanaryAction.SetMoveTrial) last.action();
    }
}
