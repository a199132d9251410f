package dev.upshift.plan;

import dev.upshift.model.kube.Compute;
import dev.upshift.model.settings.Limit;
import dev.upshift.plan.Precautions.Gate;
import java.util.Optional;

/** Gives each action its gate and its concurrency limit. */
enum PrecautionsByAction implements EveryAction<Precautions> {
    INSTANCE;

    private static final Precautions NONE = gate(Gate.NONE);

    private static Precautions gate(Gate gate) {
        return new Precautions(gate, Optional.empty());
    }

    @Override
    public Precautions upgradeControlPlane(Action.UpgradeControlPlane action) {
        return gate(Gate.CONTROL_PLANE);
    }

    @Override
    public Precautions updateAddon(Action.UpdateAddon action) {
        return new Precautions(Gate.NONE, Optional.of(Limit.ADDONS));
    }

    @Override
    public Precautions adoptAddon(Action.AdoptAddon action) {
        return new Precautions(Gate.NONE, Optional.of(Limit.ADDONS));
    }

    @Override
    public Precautions rollNodegroup(Action.RollNodegroup action) {
        return new Precautions(Gate.NODES, Optional.of(Limit.NODEGROUPS));
    }

    @Override
    public Precautions setUpdateConfig(Action.SetUpdateConfig action) {
        return NONE;
    }

    @Override
    public Precautions restartWorkload(Action.RestartWorkload action) {
        return new Precautions(Gate.NODES, Optional.of(Limit.RESTARTS));
    }

    @Override
    public Precautions awaitNodes(Action.AwaitNodes action) {
        // AWS replaces the nodes of Auto Mode whether or not Upshift waits for it.
        return action.nodes().compute() != Compute.AUTO_MODE ? gate(Gate.NODES) : NONE;
    }

    @Override
    public Precautions handoff(Action.Handoff action) {
        Goal goal = action.aim().orElse(null);
        if (goal instanceof Goal.ControlPlaneAt) {
            return gate(Gate.CONTROL_PLANE);
        }
        return goal instanceof Goal.KubeletsAt ? gate(Gate.NODES) : NONE;
    }

    @Override
    public Precautions runHook(Action.RunHook action) {
        return NONE;
    }

    @Override
    public Precautions verify(Action.Verify action) {
        return NONE;
    }

    @Override
    public Precautions scaleNodegroup(Action.ScaleNodegroup action) {
        return action.empties() ? gate(Gate.OUTAGE) : NONE;
    }

    @Override
    public Precautions scaleWorkload(Action.ScaleWorkload action) {
        return NONE;
    }

    @Override
    public Precautions setFailurePolicy(Action.SetFailurePolicy action) {
        return NONE;
    }

    @Override
    public Precautions setInstanceType(Action.SetInstanceType action) {
        return NONE;
    }

    @Override
    public Precautions reserveCapacity(Action.ReserveCapacity action) {
        return NONE;
    }

    @Override
    public Precautions releaseCapacity(Action.ReleaseCapacity action) {
        return NONE;
    }

    @Override
    public Precautions rollBackControlPlane(Action.RollBackControlPlane action) {
        return gate(Gate.CONTROL_PLANE);
    }

    @Override
    public Precautions enableExtendedSupport(Action.EnableExtendedSupport action) {
        return NONE;
    }

    @Override
    public Precautions setCanary(MigrationAction.SetCanary action) {
        return action.present() ? gate(Gate.PODS) : NONE;
    }

    @Override
    public Precautions setPace(MigrationAction.SetPace action) {
        return NONE;
    }

    @Override
    public Precautions moveWorkload(MigrationAction.MoveWorkload action) {
        return action.handedOff() ? NONE : gate(Gate.PODS);
    }

    @Override
    public Precautions annotateAddon(MigrationAction.AnnotateAddon action) {
        return NONE;
    }

    @Override
    public Precautions deleteFargateProfile(MigrationAction.DeleteFargateProfile action) {
        // The handler makes its own check, just before the API call.
        return NONE;
    }

    @Override
    public Precautions createNodegroup(MigrationAction.CreateNodegroup action) {
        return NONE;
    }

    @Override
    public Precautions setCordon(MigrationAction.SetCordon action) {
        return action.cordoned() && action.pool() instanceof DrainTarget.Managed ? gate(Gate.PODS) : NONE;
    }

    @Override
    public Precautions setFrozen(MigrationAction.SetFrozen action) {
        return NONE;
    }

    @Override
    public Precautions setScalingGroup(MigrationAction.SetScalingGroup action) {
        return action.grows() ? gate(Gate.PODS) : NONE;
    }

    @Override
    public Precautions drainNodes(MigrationAction.DrainNodes action) {
        return gate(Gate.PODS);
    }

    @Override
    public Precautions deleteNodegroup(MigrationAction.DeleteNodegroup action) {
        // The handler makes its own check, just before the API call.
        return NONE;
    }

    @Override
    public Precautions upgradeCrds(ControllerChange.UpgradeCrds action) {
        return NONE;
    }

    @Override
    public Precautions upgradeController(ControllerChange.UpgradeController action) {
        return NONE;
    }

    @Override
    public Precautions setDriftHold(ControllerChange.SetDriftHold action) {
        return action.held() ? NONE : gate(Gate.DRIFT);
    }

    @Override
    public Precautions setPoolEmpty(ControllerChange.SetPoolEmpty action) {
        return action.empty() ? gate(Gate.OUTAGE) : NONE;
    }

    @Override
    public Precautions setAmis(ControllerChange.SetAmis action) {
        return NONE;
    }

    @Override
    public Precautions setTestPool(ControllerChange.SetTestPool action) {
        return NONE;
    }

    @Override
    public Precautions uncordonPool(ControllerChange.UncordonPool action) {
        return NONE;
    }
}
