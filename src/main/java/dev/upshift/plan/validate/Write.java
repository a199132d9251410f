package dev.upshift.plan.validate;

import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.plan.Action;
import dev.upshift.plan.ControllerChange;
import dev.upshift.plan.DrainTarget;
import dev.upshift.plan.EveryAction;
import dev.upshift.plan.Goal;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.Step;
import java.util.Optional;

/** Finds the version that an action results in, whoever does the work. Manual steps and waits count too. */
final class Write implements EveryAction<Optional<Goal>> {
    private static final Write VISITOR = new Write();

    private Write() {}

    static Optional<Goal> of(Step step) {
        return step.action().accept(VISITOR);
    }

    static <G extends Goal> Optional<G> of(Step step, Class<G> kind) {
        return of(step).filter(kind::isInstance).map(kind::cast);
    }

    @Override
    public Optional<Goal> upgradeControlPlane(Action.UpgradeControlPlane action) {
        return Optional.of(new Goal.ControlPlaneAt(action.to()));
    }

    @Override
    public Optional<Goal> updateAddon(Action.UpdateAddon action) {
        return Optional.of(new Goal.AddonAt(action.name(), action.to()));
    }

    @Override
    public Optional<Goal> adoptAddon(Action.AdoptAddon action) {
        return Optional.of(new Goal.AddonAt(action.name().addonName(), action.to()));
    }

    @Override
    public Optional<Goal> rollNodegroup(Action.RollNodegroup action) {
        return Optional.of(new Goal.KubeletsAt(NodeSet.nodegroup(action.name()), action.to()));
    }

    @Override
    public Optional<Goal> setUpdateConfig(Action.SetUpdateConfig action) {
        return Optional.empty();
    }

    @Override
    public Optional<Goal> restartWorkload(Action.RestartWorkload action) {
        return Optional.of(new Goal.KubeletsAt(NodeSet.fargate(action.workload()), action.to()));
    }

    @Override
    public Optional<Goal> awaitNodes(Action.AwaitNodes action) {
        return Optional.of(new Goal.KubeletsAt(action.nodes(), action.to()));
    }

    @Override
    public Optional<Goal> handoff(Action.Handoff action) {
        return action.goal() instanceof Goal.Condition
                ? Optional.empty()
                : Optional.of(action.goal().bare());
    }

    @Override
    public Optional<Goal> runHook(Action.RunHook action) {
        return Optional.empty();
    }

    @Override
    public Optional<Goal> verify(Action.Verify action) {
        return Optional.empty();
    }

    @Override
    public Optional<Goal> scaleNodegroup(Action.ScaleNodegroup action) {
        return Optional.empty();
    }

    @Override
    public Optional<Goal> scaleWorkload(Action.ScaleWorkload action) {
        return Optional.empty();
    }

    @Override
    public Optional<Goal> setFailurePolicy(Action.SetFailurePolicy action) {
        return Optional.empty();
    }

    @Override
    public Optional<Goal> setInstanceType(Action.SetInstanceType action) {
        return Optional.empty();
    }

    @Override
    public Optional<Goal> reserveCapacity(Action.ReserveCapacity action) {
        return Optional.empty();
    }

    @Override
    public Optional<Goal> releaseCapacity(Action.ReleaseCapacity action) {
        return Optional.empty();
    }

    @Override
    public Optional<Goal> rollBackControlPlane(Action.RollBackControlPlane action) {
        return Optional.of(new Goal.ControlPlaneAt(action.to()));
    }

    @Override
    public Optional<Goal> enableExtendedSupport(Action.EnableExtendedSupport action) {
        return Optional.empty();
    }

    @Override
    public Optional<Goal> setCanary(MigrationAction.SetCanary action) {
        return Optional.empty();
    }

    @Override
    public Optional<Goal> setPace(MigrationAction.SetPace action) {
        return Optional.empty();
    }

    @Override
    public Optional<Goal> moveWorkload(MigrationAction.MoveWorkload action) {
        return Optional.empty();
    }

    @Override
    public Optional<Goal> annotateAddon(MigrationAction.AnnotateAddon action) {
        return Optional.empty();
    }

    @Override
    public Optional<Goal> deleteFargateProfile(MigrationAction.DeleteFargateProfile action) {
        return Optional.empty();
    }

    @Override
    public Optional<Goal> createNodegroup(MigrationAction.CreateNodegroup action) {
        return Optional.empty();
    }

    @Override
    public Optional<Goal> setCordon(MigrationAction.SetCordon action) {
        return Optional.empty();
    }

    @Override
    public Optional<Goal> setFrozen(MigrationAction.SetFrozen action) {
        return Optional.empty();
    }

    @Override
    public Optional<Goal> setScalingGroup(MigrationAction.SetScalingGroup action) {
        return Optional.empty();
    }

    @Override
    public Optional<Goal> drainNodes(MigrationAction.DrainNodes action) {
        return action.completes() && action.pool() instanceof DrainTarget.Outdated outdated
                ? Optional.of(new Goal.KubeletsAt(NodeSet.all(Compute.SELF_MANAGED), outdated.kubelet()))
                : Optional.empty();
    }

    @Override
    public Optional<Goal> deleteNodegroup(MigrationAction.DeleteNodegroup action) {
        return Optional.empty();
    }

    @Override
    public Optional<Goal> upgradeCrds(ControllerChange.UpgradeCrds action) {
        return Optional.empty();
    }

    @Override
    public Optional<Goal> upgradeController(ControllerChange.UpgradeController action) {
        return Optional.empty();
    }

    @Override
    public Optional<Goal> setDriftHold(ControllerChange.SetDriftHold action) {
        return Optional.empty();
    }

    @Override
    public Optional<Goal> setPoolEmpty(ControllerChange.SetPoolEmpty action) {
        return Optional.empty();
    }

    @Override
    public Optional<Goal> setAmis(ControllerChange.SetAmis action) {
        return Optional.empty();
    }

    @Override
    public Optional<Goal> setTestPool(ControllerChange.SetTestPool action) {
        return Optional.empty();
    }

    @Override
    public Optional<Goal> uncordonPool(ControllerChange.UncordonPool action) {
        return Optional.empty();
    }
}
