package dev.upshift.plan.validate;

import static dev.upshift.plan.validate.Consequences.NONE;
import static dev.upshift.plan.validate.Consequences.OUTAGE;
import static dev.upshift.plan.validate.Consequences.setting;

import dev.upshift.model.Names;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.plan.Action;
import dev.upshift.plan.CanaryAction;
import dev.upshift.plan.Consent.Kind;
import dev.upshift.plan.ControllerChange;
import dev.upshift.plan.DrainTarget;
import dev.upshift.plan.EveryAction;
import dev.upshift.plan.Goal;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.Origin;
import dev.upshift.plan.validate.Consequences.Risk;
import java.util.List;
import java.util.stream.Collectors;

/** Gives each action its consequences. */
enum ConsequencesByAction implements EveryAction<Consequences> {
    INSTANCE;

    @Override
    public Consequences upgradeControlPlane(Action.UpgradeControlPlane action) {
        Risk risk = new Risk(
                "forcing the control plane upgrade",
                Kind.FORCE_INSIGHTS,
                action.to().toString());
        return setting(new Goal.ControlPlaneAt(action.to())).riskingIf(action.force(), risk);
    }

    @Override
    public Consequences updateAddon(Action.UpdateAddon action) {
        return setting(new Goal.AddonAt(action.name(), action.to()));
    }

    @Override
    public Consequences adoptAddon(Action.AdoptAddon action) {
        String addon = action.name().addonName();
        return setting(new Goal.AddonAt(addon, action.to()))
                .risking(plan -> action.loses().stream()
                        .map(path -> new Risk(
                                "losing " + path + " of add-on " + addon, Kind.ACCEPT_LOSS, addon + ":" + path))
                        .toList());
    }

    @Override
    public Consequences rollNodegroup(Action.RollNodegroup action) {
        Risk risk = new Risk("forcing node group " + action.name(), Kind.FORCE_NODEGROUP, action.name());
        return setting(new Goal.KubeletsAt(NodeSet.nodegroup(action.name()), action.to()))
                .riskingIf(action.force(), risk);
    }

    @Override
    public Consequences setUpdateConfig(Action.SetUpdateConfig action) {
        return NONE;
    }

    @Override
    public Consequences restartWorkload(Action.RestartWorkload action) {
        NodeSet nodes = NodeSet.fargate(action.workload());
        return setting(new Goal.KubeletsAt(nodes, action.to()))
                .risking(plan -> plan.origin().kubelets().stream()
                        .filter(set -> set.nodes().equals(nodes))
                        .flatMap(set -> ofRestart(action.workload(), set.restartHazards()).stream())
                        .toList());
    }

    @Override
    public Consequences awaitNodes(Action.AwaitNodes action) {
        return setting(new Goal.KubeletsAt(action.nodes(), action.to()));
    }

    @Override
    public Consequences handoff(Action.Handoff action) {
        return action.goal() instanceof Goal.Condition
                ? NONE
                : setting(action.goal().bare());
    }

    @Override
    public Consequences runHook(Action.RunHook action) {
        return NONE;
    }

    @Override
    public Consequences soak(Action.Soak action) {
        return NONE;
    }

    @Override
    public Consequences verify(Action.Verify action) {
        return NONE;
    }

    @Override
    public Consequences scaleNodegroup(Action.ScaleNodegroup action) {
        return OUTAGE;
    }

    @Override
    public Consequences scaleWorkload(Action.ScaleWorkload action) {
        Risk risk = new Risk(
                "stopping " + action.workload(),
                Kind.ALLOW_RESTART,
                action.workload().path());
        return NONE.risking(plan -> plan.goesOffline() ? List.of() : List.of(risk));
    }

    @Override
    public Consequences setFailurePolicy(Action.SetFailurePolicy action) {
        return OUTAGE;
    }

    @Override
    public Consequences setInstanceType(Action.SetInstanceType action) {
        return OUTAGE;
    }

    @Override
    public Consequences reserveCapacity(Action.ReserveCapacity action) {
        return NONE;
    }

    @Override
    public Consequences releaseCapacity(Action.ReleaseCapacity action) {
        return NONE;
    }

    @Override
    public Consequences rollBackControlPlane(Action.RollBackControlPlane action) {
        Risk risk = new Risk(
                "forcing the rollback", Kind.FORCE_INSIGHTS, action.to().toString());
        return setting(new Goal.ControlPlaneAt(action.to())).riskingIf(action.force(), risk);
    }

    @Override
    public Consequences enableExtendedSupport(Action.EnableExtendedSupport action) {
        return NONE;
    }

    @Override
    public Consequences setCanary(MigrationAction.SetCanary action) {
        return NONE;
    }

    @Override
    public Consequences setPace(MigrationAction.SetPace action) {
        return NONE;
    }

    @Override
    public Consequences moveWorkload(MigrationAction.MoveWorkload action) {
        return NONE.risking(plan -> ofRestart(action.workload(), action.hazards()));
    }

    @Override
    public Consequences annotateAddon(MigrationAction.AnnotateAddon action) {
        return NONE;
    }

    @Override
    public Consequences deleteFargateProfile(MigrationAction.DeleteFargateProfile action) {
        return NONE;
    }

    @Override
    public Consequences createNodegroup(MigrationAction.CreateNodegroup action) {
        return NONE;
    }

    @Override
    public Consequences setCordon(MigrationAction.SetCordon action) {
        return NONE;
    }

    @Override
    public Consequences setFrozen(MigrationAction.SetFrozen action) {
        return NONE;
    }

    @Override
    public Consequences setScalingGroup(MigrationAction.SetScalingGroup action) {
        return NONE;
    }

    @Override
    public Consequences drainNodes(MigrationAction.DrainNodes action) {
        Consequences drain = action.completes() && action.pool() instanceof DrainTarget.Outdated outdated
                ? setting(new Goal.KubeletsAt(NodeSet.all(Compute.SELF_MANAGED), outdated.kubelet()))
                : NONE;
        return drain.risking(plan -> evictions(action.losses()));
    }

    private static List<Risk> evictions(List<ObjectRef> losses) {
        return losses.stream()
                .map(lost -> new Risk("evicting " + lost, Kind.ALLOW_EVICTION, lost.path()))
                .toList();
    }

    @Override
    public Consequences deleteNodegroup(MigrationAction.DeleteNodegroup action) {
        return NONE;
    }

    @Override
    public Consequences setCanaryNodes(CanaryAction.SetCanaryNodes action) {
        return NONE;
    }

    @Override
    public Consequences setTemporaryNodegroup(CanaryAction.SetTemporaryNodegroup action) {
        return NONE.risking(plan -> evictions(action.losses()));
    }

    @Override
    public Consequences setCanaryTaints(CanaryAction.SetCanaryTaints action) {
        return NONE;
    }

    @Override
    public Consequences confirmCanary(CanaryAction.ConfirmCanary action) {
        return NONE;
    }

    @Override
    public Consequences setMoveTrial(CanaryAction.SetMoveTrial action) {
        return NONE.risking(plan -> evictions(action.losses()));
    }

    @Override
    public Consequences promoteCanary(CanaryAction.PromoteCanary action) {
        return NONE;
    }

    @Override
    public Consequences upgradeCrds(ControllerChange.UpgradeCrds action) {
        return NONE;
    }

    @Override
    public Consequences upgradeController(ControllerChange.UpgradeController action) {
        Risk risk = new Risk("dropping " + action.dropsValues(), Kind.UNPIN_IMAGE, action.name());
        return NONE.riskingIf(!action.dropsValues().isEmpty(), risk);
    }

    @Override
    public Consequences setDriftHold(ControllerChange.SetDriftHold action) {
        return NONE;
    }

    @Override
    public Consequences setPoolEmpty(ControllerChange.SetPoolEmpty action) {
        return OUTAGE;
    }

    @Override
    public Consequences setAmis(ControllerChange.SetAmis action) {
        return NONE;
    }

    @Override
    public Consequences setTestPool(ControllerChange.SetTestPool action) {
        return NONE;
    }

    @Override
    public Consequences uncordonPool(ControllerChange.UncordonPool action) {
        return NONE;
    }

    private static List<Risk> ofRestart(ObjectRef workload, List<Origin.Hazard> hazards) {
        String named = hazards.stream().map(Names::of).collect(Collectors.joining(", "));
        Risk risk = new Risk("restarting " + workload + " (" + named + ")", Kind.ALLOW_RESTART, workload.path());
        return hazards.isEmpty() ? List.of() : List.of(risk);
    }
}
