package dev.upshift.plan;

import static dev.upshift.plan.ActionTraits.NONE;
import static dev.upshift.plan.ActionTraits.achieving;

import dev.upshift.model.aws.FargateProfile;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.settings.Limit;
import java.util.Optional;

/** Gives each action its result, its gate and its concurrency limit. */
enum TraitsByAction implements EveryAction<ActionTraits> {
    INSTANCE;

    @Override
    public ActionTraits upgradeControlPlane(Action.UpgradeControlPlane action) {
        return achieving(new Goal.ControlPlaneAt(action.to())).gatedBy(new Gate.ControlPlane(action.to()));
    }

    @Override
    public ActionTraits updateAddon(Action.UpdateAddon action) {
        return achieving(new Goal.AddonAt(action.name(), action.to()))
                .gatedBy(new Gate.Health())
                .limitedBy(Limit.ADDONS);
    }

    @Override
    public ActionTraits adoptAddon(Action.AdoptAddon action) {
        return achieving(new Goal.AddonAt(action.name().addonName(), action.to()))
                .gatedBy(new Gate.Health())
                .limitedBy(Limit.ADDONS);
    }

    @Override
    public ActionTraits rollNodegroup(Action.RollNodegroup action) {
        Goal.KubeletsAt goal = new Goal.KubeletsAt(NodeSet.nodegroup(action.name()), action.to());
        Optional<Consent> flag = action.force()
                ? Optional.of(new Consent(Consent.Kind.FORCE_NODEGROUP, action.name()))
                : Optional.empty();
        return achieving(goal).gatedBy(new Gate.NodeUpdate(goal, flag)).limitedBy(Limit.NODEGROUPS);
    }

    @Override
    public ActionTraits setUpdateConfig(Action.SetUpdateConfig action) {
        return NONE;
    }

    @Override
    public ActionTraits restartWorkload(Action.RestartWorkload action) {
        Goal.KubeletsAt goal = new Goal.KubeletsAt(NodeSet.fargate(action.workload()), action.to());
        Consent flag = new Consent(Consent.Kind.ALLOW_RESTART, action.workload().path());
        return achieving(goal)
                .gatedBy(new Gate.NodeUpdate(goal, Optional.of(flag)))
                .limitedBy(Limit.RESTARTS);
    }

    @Override
    public ActionTraits awaitNodes(Action.AwaitNodes action) {
        Goal.KubeletsAt goal = new Goal.KubeletsAt(action.nodes(), action.to());
        // AWS replaces the nodes of Auto Mode whether or not Upshift waits for it.
        Gate gate = action.nodes().compute() == Compute.AUTO_MODE ? new Gate.None() : Gate.NodeUpdate.neverForced(goal);
        return achieving(goal).gatedBy(gate);
    }

    @Override
    public ActionTraits handoff(Action.Handoff action) {
        return achieving(action.goal().bare()).gatedBy(action.goal().accept(new ManualStepGate()));
    }

    @Override
    public ActionTraits runHook(Action.RunHook action) {
        return NONE;
    }

    @Override
    public ActionTraits soak(Action.Soak action) {
        return NONE.left(Leaving.AT_NO_COST);
    }

    @Override
    public ActionTraits verify(Action.Verify action) {
        return NONE.left(Leaving.BETWEEN_CHANGES);
    }

    @Override
    public ActionTraits scaleNodegroup(Action.ScaleNodegroup action) {
        return action.empties() ? NONE.gatedBy(new Gate.Outage()) : NONE;
    }

    @Override
    public ActionTraits scaleWorkload(Action.ScaleWorkload action) {
        return NONE;
    }

    @Override
    public ActionTraits setFailurePolicy(Action.SetFailurePolicy action) {
        return NONE;
    }

    @Override
    public ActionTraits setInstanceType(Action.SetInstanceType action) {
        return NONE;
    }

    @Override
    public ActionTraits reserveCapacity(Action.ReserveCapacity action) {
        return NONE;
    }

    @Override
    public ActionTraits releaseCapacity(Action.ReleaseCapacity action) {
        return NONE;
    }

    @Override
    public ActionTraits rollBackControlPlane(Action.RollBackControlPlane action) {
        return achieving(new Goal.ControlPlaneAt(action.to())).gatedBy(new Gate.ControlPlane(action.to()));
    }

    @Override
    public ActionTraits enableExtendedSupport(Action.EnableExtendedSupport action) {
        return NONE;
    }

    @Override
    public ActionTraits setCanary(MigrationAction.SetCanary action) {
        return action.present() ? NONE.gatedBy(new Gate.TestPods()) : NONE;
    }

    @Override
    public ActionTraits setPace(MigrationAction.SetPace action) {
        return NONE;
    }

    @Override
    public ActionTraits moveWorkload(MigrationAction.MoveWorkload action) {
        return action.handedOff() ? NONE : NONE.gatedBy(new Gate.WorkloadMove(action));
    }

    @Override
    public ActionTraits annotateAddon(MigrationAction.AnnotateAddon action) {
        return NONE.gatedBy(new Gate.Health());
    }

    @Override
    public ActionTraits deleteFargateProfile(MigrationAction.DeleteFargateProfile action) {
        // The handler checks for pods itself, just before the API call.
        return achieving(new Goal.Deleted(FargateProfile.refOf(action.name()))).gatedBy(new Gate.Health());
    }

    @Override
    public ActionTraits createNodegroup(MigrationAction.CreateNodegroup action) {
        return NONE;
    }

    @Override
    public ActionTraits setCordon(MigrationAction.SetCordon action) {
        if (action.cordoned() && action.pool() instanceof DrainTarget.Drifted pool) {
            return NONE.gatedBy(new Gate.NodePoolCanary(new Goal.KubeletsAt(pool.nodes(), pool.kubelet())));
        }
        return action.cordoned() && action.pool() instanceof DrainTarget.Managed group
                ? NONE.gatedBy(new Gate.Drain(group.nodes()))
                : NONE;
    }

    @Override
    public ActionTraits setFrozen(MigrationAction.SetFrozen action) {
        return NONE;
    }

    @Override
    public ActionTraits setScalingGroup(MigrationAction.SetScalingGroup action) {
        return action.grows() ? NONE.gatedBy(new Gate.Drain(NodeSet.all(Compute.SELF_MANAGED))) : NONE;
    }

    @Override
    public ActionTraits drainNodes(MigrationAction.DrainNodes action) {
        ActionTraits traits = action.completes() && action.pool() instanceof DrainTarget.Outdated outdated
                ? achieving(new Goal.KubeletsAt(outdated.nodes(), outdated.kubelet()))
                : NONE;
        // A canary's pods move to nodes that were made for them, and back to the nodes that replaced their own.
        // Karpenter launches nodes for the pods of a NodePool.
        Gate gate = action.pool().isForCanary() || action.pool() instanceof DrainTarget.Drifted
                ? new Gate.Health()
                : new Gate.Drain(action.pool().nodes());
        // A drain makes many changes, and between them its gate would find the pods that it is moving.
        return traits.gatedOncePerRunBy(gate).left(Leaving.BETWEEN_CHANGES);
    }

    @Override
    public ActionTraits deleteNodegroup(MigrationAction.DeleteNodegroup action) {
        // The handler checks for pods itself, just before the API call.
        return achieving(new Goal.Deleted(NodeSet.nodegroup(action.name()).ref()))
                .gatedBy(new Gate.Health());
    }

    @Override
    public ActionTraits setCanaryNodes(CanaryAction.SetCanaryNodes action) {
        return action.marked() ? NONE.gatedBy(new Gate.NodegroupCanary()) : NONE;
    }

    @Override
    public ActionTraits setTemporaryNodegroup(CanaryAction.SetTemporaryNodegroup action) {
        return action.present() ? NONE.gatedBy(new Gate.Health()) : NONE;
    }

    @Override
    public ActionTraits setCanaryTaints(CanaryAction.SetCanaryTaints action) {
        return NONE;
    }

    @Override
    public ActionTraits confirmCanary(CanaryAction.ConfirmCanary action) {
        return NONE;
    }

    @Override
    public ActionTraits setMoveTrial(CanaryAction.SetMoveTrial action) {
        return NONE;
    }

    @Override
    public ActionTraits promoteCanary(CanaryAction.PromoteCanary action) {
        return NONE;
    }

    @Override
    public ActionTraits upgradeCrds(ControllerChange.UpgradeCrds action) {
        return NONE.gatedBy(new Gate.Health());
    }

    @Override
    public ActionTraits upgradeController(ControllerChange.UpgradeController action) {
        return achieving(new Goal.ComponentAt(action.name(), action.to())).gatedBy(new Gate.Health());
    }

    @Override
    public ActionTraits setDriftHold(ControllerChange.SetDriftHold action) {
        return action.held() ? NONE : NONE.gatedBy(new Gate.Drift(NodeSet.karpenterPool(action.nodePool())));
    }

    @Override
    public ActionTraits setPoolEmpty(ControllerChange.SetPoolEmpty action) {
        return action.empty() ? NONE.gatedBy(new Gate.Outage()) : NONE;
    }

    @Override
    public ActionTraits setAmis(ControllerChange.SetAmis action) {
        return NONE;
    }

    @Override
    public ActionTraits setTestPool(ControllerChange.SetTestPool action) {
        return NONE;
    }

    @Override
    public ActionTraits uncordonPool(ControllerChange.UncordonPool action) {
        return NONE;
    }

    private static final class ManualStepGate implements VersionGoalVisitor<Gate> {
        @Override
        public Gate controlPlaneAt(Goal.ControlPlaneAt goal) {
            return new Gate.ControlPlane(goal.version());
        }

        @Override
        public Gate kubeletsAt(Goal.KubeletsAt goal) {
            return Gate.NodeUpdate.neverForced(goal);
        }

        @Override
        public Gate addonAt(Goal.AddonAt goal) {
            return new Gate.Health();
        }

        @Override
        public Gate condition(Goal.Condition goal) {
            return new Gate.Health();
        }
    }
}
