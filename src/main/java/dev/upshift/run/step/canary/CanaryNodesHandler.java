package dev.upshift.run.step.canary;

import dev.upshift.model.Words;
import dev.upshift.model.kube.Node;
import dev.upshift.plan.CanaryAction;
import dev.upshift.plan.DrainTarget;
import dev.upshift.policy.scheduling.CanaryPlacement;
import dev.upshift.policy.scheduling.Placement;
import dev.upshift.run.step.api.ActionHandler;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import java.util.List;

/** Chooses the old nodes whose pods move to a canary, or removes their marks. The marks are the only record of the choice. */
public final class CanaryNodesHandler extends ActionHandler<CanaryAction.SetCanaryNodes> {
    public CanaryNodesHandler(StepContext context, CanaryAction.SetCanaryNodes action) {
        super(context, action);
    }

    @Override
    public StepState observe() {
        List<Node> chosen = context.live().nodesOf(new DrainTarget.ChosenForCanary(action.nodegroup()));
        if (!action.marked()) {
            return mark(chosen, "Removing the canary label from ");
        }

        List<Node> candidates = context.live().nodesOfGroup(action.nodegroup()).stream()
                .filter(node -> node.ready() && !node.cordoned() && !chosen.contains(node))
                .toList();
        int missing = action.size().of(chosen.size() + candidates.size()) - chosen.size();
        if (missing <= 0) {
            return StepState.DONE;
        }
        CanaryPlacement placement =
                new CanaryPlacement(new Placement(context.kube().claims()), context.catalog(), action.losses());
        return mark(placement.choose(missing, candidates, chosen, context.live().pods()), "Choosing for the canary: ");
    }

    private StepState mark(List<Node> nodes, String what) {
        List<String> names = nodes.stream().map(Node::name).toList();
        return names.isEmpty()
                ? StepState.DONE
                : context.toDo(
                        what + Words.some(names) + ".",
                        writers -> names.forEach(name -> writers.kube().setCanaryMark(name, action.marked())));
    }
}
