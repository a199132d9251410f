package dev.upshift.run.step.karpenter;

import dev.upshift.model.Words;
import dev.upshift.model.controller.NodePool;
import dev.upshift.model.kube.Label;
import dev.upshift.model.kube.Node;
import dev.upshift.model.settings.Timeout;
import dev.upshift.plan.ControllerChange;
import dev.upshift.run.step.api.ActionHandler;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import dev.upshift.run.step.api.WaitTimer;
import java.util.List;

/** Creates the NodePool of a provisioning test, or deletes it and waits for its nodes to terminate. */
public final class TestNodePoolHandler extends ActionHandler<ControllerChange.SetTestPool> {
    private final WaitTimer timer = context.timer(Timeout.DRAIN);

    public TestNodePoolHandler(StepContext context, ControllerChange.SetTestPool action) {
        super(context, action);
    }

    @Override
    public StepState observe() {
        String name = action.nodePool();
        NodePool found = context.live().nodePool(name).orElse(null);
        if (found != null && !found.asks().contains(new Label(NodePool.TEST_LABEL, "true"))) {
            return action.present()
                    ? new StepState.Failed(
                            found.ref() + " already exists, and Upshift did not create it.",
                            "Plan again without --test-provisioning.")
                    : StepState.DONE;
        }
        if (action.present()) {
            return found != null
                    ? StepState.DONE
                    : context.toDo(
                            "Creating " + action.setting() + ".",
                            writers -> writers.karpenter().createTestPool(name, action.like()));
        }
        if (found != null) {
            return context.toDo(
                    "Deleting " + action.setting() + ".",
                    writers -> writers.karpenter().deleteTestPool(name));
        }
        List<String> left =
                context.live().nodesOfPool(name).stream().map(Node::name).toList();
        if (left.isEmpty()) {
            return StepState.DONE;
        }
        return timer.hasRunOut()
                ? new StepState.Failed(
                        "Karpenter has not terminated the test node " + Words.some(left) + ".",
                        "Read the Karpenter logs. Then apply the plan again.")
                : new StepState.Running("Waiting for " + Words.some(left) + " to terminate.");
    }
}
