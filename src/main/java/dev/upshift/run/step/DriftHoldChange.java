package dev.upshift.run.step;

import dev.upshift.model.controller.NodePool;
import dev.upshift.plan.ControllerChange;
import dev.upshift.plan.Step;

/** Adds our budget to a NodePool, or takes it off. */
final class DriftHoldChange extends Decider {
    private final ControllerChange.SetDriftHold action;

    DriftHoldChange(Workbench bench, Step step, ControllerChange.SetDriftHold action) {
        super(bench, step);
        this.action = action;
    }

    @Override
    public StepState observe() {
        return bench.world()
                .nodePool(action.nodePool())
                .filter(pool -> pool.budgets().contains(NodePool.Budget.HOLD) != action.held())
                .map(pool -> toDo(
                        (action.held() ? "Holding" : "Releasing") + " the drift of " + pool.ref() + ".",
                        () -> bench.controllers().setBudgets(pool.name(), action.applyTo(pool.budgets()))))
                .orElse(StepState.DONE);
    }
}
