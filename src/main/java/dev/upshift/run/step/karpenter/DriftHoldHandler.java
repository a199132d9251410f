package dev.upshift.run.step.karpenter;

import dev.upshift.plan.ControllerChange;
import dev.upshift.run.step.api.ActionHandler;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;

/** Adds Upshift's disruption budget, which stops drift, to a NodePool, or removes it. */
public final class DriftHoldHandler extends ActionHandler<ControllerChange.SetDriftHold> {

    public DriftHoldHandler(StepContext context, ControllerChange.SetDriftHold action) {
        super(context, action);
    }

    @Override
    public StepState observe() {
        return context.live()
                .nodePool(action.nodePool())
                .filter(pool -> pool.isHeld() != action.held())
                .map(pool -> context.toDo(
                        (action.held() ? "Holding" : "Releasing") + " the drift of " + pool.ref() + ".",
                        writers -> writers.karpenter().setBudgets(pool.name(), action.applyTo(pool.budgets()))))
                .orElse(StepState.DONE);
    }
}
