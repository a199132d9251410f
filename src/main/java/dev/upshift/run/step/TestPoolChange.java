package dev.upshift.run.step;

import dev.upshift.check.Phrases;
import dev.upshift.model.controller.NodePool;
import dev.upshift.model.kube.Label;
import dev.upshift.model.kube.Node;
import dev.upshift.model.settings.Timeout;
import dev.upshift.plan.ControllerChange;
import dev.upshift.plan.Step;
import java.util.List;

/** Makes the NodePool of a provisioning test, or removes it and sees its nodes go. */
final class TestPoolChange extends Decider {
    private final ControllerChange.SetTestPool action;
    private final Patience patience;

    TestPoolChange(Workbench bench, Step step, ControllerChange.SetTestPool action) {
        super(bench, step);
        this.action = action;
        patience = bench.patience(Timeout.DRAIN);
    }

    @Override
    public StepState observe() {
        String name = action.nodePool();
        NodePool found = bench.world().nodePool(name).orElse(null);
        if (found != null && !found.asks().contains(new Label(NodePool.TEST_LABEL, "true"))) {
            return action.present()
                    ? new StepState.Failed(
                            found.ref() + " exists, and is not Upshift's.", "Plan again without --test-provisioning.")
                    : StepState.DONE;
        }
        if (action.present()) {
            return found != null
                    ? StepState.DONE
                    : toDo(
                            "Creating " + action.subject() + ".",
                            () -> bench.controllers().createTestPool(name, action.like()));
        }
        if (found != null) {
            return toDo(
                    "Deleting " + action.subject() + ".",
                    () -> bench.controllers().deleteTestPool(name));
        }
        List<String> left =
                bench.world().nodesOfPool(name).stream().map(Node::name).toList();
        if (left.isEmpty()) {
            return StepState.DONE;
        }
        return patience.hasRunOut()
                ? new StepState.Failed(
                        "Karpenter has not ended the test node " + Phrases.some(left) + ".",
                        "Read its log. Then apply the plan again.")
                : new StepState.Running("Waiting for " + Phrases.some(left) + " to go.");
    }
}
