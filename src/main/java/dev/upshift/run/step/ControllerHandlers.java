package dev.upshift.run.step;

import dev.upshift.plan.ControllerChange;
import dev.upshift.plan.Step;
import dev.upshift.run.step.api.Handler;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.controller.ControllerHandler;
import dev.upshift.run.step.controller.CrdsHandler;
import dev.upshift.run.step.karpenter.DriftHoldHandler;
import dev.upshift.run.step.karpenter.NodeClassAmisHandler;
import dev.upshift.run.step.karpenter.NodePoolEmptyHandler;
import dev.upshift.run.step.karpenter.NodePoolUncordonHandler;
import dev.upshift.run.step.karpenter.TestNodePoolHandler;
import dev.upshift.run.step.temporary.TemporaryChangeHandlers;

/** Creates the handler for each step that changes a controller or Karpenter's nodes. */
record ControllerHandlers(StepContext context, Step step, TemporaryChangeHandlers brackets)
        implements ControllerChange.ChangeVisitor<Handler> {
    @Override
    public Handler upgradeCrds(ControllerChange.UpgradeCrds action) {
        return new CrdsHandler(context, step, action);
    }

    @Override
    public Handler upgradeController(ControllerChange.UpgradeController action) {
        return new ControllerHandler(context, step, action);
    }

    @Override
    public Handler setDriftHold(ControllerChange.SetDriftHold action) {
        return brackets.end(step, new DriftHoldHandler(context, step, action));
    }

    @Override
    public Handler setPoolEmpty(ControllerChange.SetPoolEmpty action) {
        return brackets.end(step, new NodePoolEmptyHandler(context, step, action));
    }

    @Override
    public Handler setAmis(ControllerChange.SetAmis action) {
        return brackets.end(step, new NodeClassAmisHandler(context, step, action));
    }

    @Override
    public Handler setTestPool(ControllerChange.SetTestPool action) {
        return brackets.end(step, new TestNodePoolHandler(context, step, action));
    }

    @Override
    public Handler uncordonPool(ControllerChange.UncordonPool action) {
        return brackets.end(step, new NodePoolUncordonHandler(context, step, action.nodePool()));
    }
}
