package dev.upshift.run.step.karpenter;

import dev.upshift.model.controller.NodePool;
import dev.upshift.plan.ControllerChange;
import dev.upshift.plan.Step;
import dev.upshift.run.step.api.AbstractHandler;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;

/** Adds Upshift's disruption budget, which stops drift, to a NodePool, or removes it. */
public final class DriftHoldHandler extends AbstractHandler {
    private final ControllerChange.SetDriftHold action;

    public DriftHoldHandler(StepContext context, Step step, ControllerChange.SetDriftHold action) {
        super(context, step);
        this.action = action;
    }

    @Override
    public StepState observe() {
        return context.live()
                .nodePool(action.nodePool())
                .filter(pool -> pool.budgets().contains(NodePool.Budget.HOLD) != action.held())
                .map(pool -> toDo(
                        (action.held() ? "Holding" : "Releasing") + " the drift of " + pool.ref() + ".",
                        () -> context.controllers().setBudgets(pool.name(), action.applyTo(pool.budgets()))))
                .orElse(StepState.DONE);
    }
}
