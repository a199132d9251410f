package dev.upshift.run.step;

import dev.upshift.plan.ControllerChange;
import dev.upshift.plan.Step;

/** Gives each step about a controller, or about Karpenter's nodes, its handler. */
record ControllerHandlers(Workbench bench, Step step, Brackets brackets)
        implements ControllerChange.ChangeVisitor<Handler> {
    @Override
    public Handler upgradeCrds(ControllerChange.UpgradeCrds action) {
        return new CrdsHandler(bench, step, action);
    }

    @Override
    public Handler upgradeController(ControllerChange.UpgradeController action) {
        return new ControllerHandler(bench, step, action);
    }

    @Override
    public Handler setDriftHold(ControllerChange.SetDriftHold action) {
        return brackets.end(step, new DriftHoldChange(bench, step, action));
    }

    @Override
    public Handler setPoolEmpty(ControllerChange.SetPoolEmpty action) {
        return brackets.end(step, new PoolEmptyChange(bench, step, action));
    }

    @Override
    public Handler setAmis(ControllerChange.SetAmis action) {
        return brackets.end(step, new AmisChange(bench, step, action));
    }

    @Override
    public Handler setTestPool(ControllerChange.SetTestPool action) {
        return brackets.end(step, new TestPoolChange(bench, step, action));
    }

    @Override
    public Handler uncordonPool(ControllerChange.UncordonPool action) {
        return brackets.end(step, new PoolUncordonChange(bench, step, action.nodePool()));
    }
}
