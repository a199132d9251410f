package dev.upshift.report.commands;

import dev.upshift.plan.ControllerChange;

/** The titles of the actions about controllers and Karpenter's nodes. */
final class ControllerTitles implements ControllerChange.ChangeVisitor<String> {
    @Override
    public String upgradeCrds(ControllerChange.UpgradeCrds action) {
        return "Upgrade the CRDs of " + action.name() + " to " + action.chart().appVersion();
    }

    @Override
    public String upgradeController(ControllerChange.UpgradeController action) {
        return "Upgrade " + action.name() + " to " + action.to();
    }

    @Override
    public String setDriftHold(ControllerChange.SetDriftHold action) {
        return (action.held() ? "Pause" : "Resume") + " drift replacement in NodePool " + action.nodePool();
    }

    @Override
    public String setPoolEmpty(ControllerChange.SetPoolEmpty action) {
        return action.empty()
                ? "Terminate the nodes of NodePool " + action.nodePool()
                : "Let NodePool " + action.nodePool() + " launch nodes again";
    }

    @Override
    public String setAmis(ControllerChange.SetAmis action) {
        return "Set EC2NodeClass " + action.nodeClass() + " to "
                + action.to().alias().map(Object::toString).orElse("older AMIs");
    }

    @Override
    public String setTestPool(ControllerChange.SetTestPool action) {
        return (action.present() ? "Create" : "Delete") + " NodePool " + action.nodePool();
    }

    @Override
    public String uncordonPool(ControllerChange.UncordonPool action) {
        return "Uncordon the nodes of NodePool " + action.nodePool() + " that Upshift cordoned";
    }
}
