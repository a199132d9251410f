package dev.upshift.plan.validate;

import dev.upshift.model.Names;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.plan.Action;
import dev.upshift.plan.Consent;
import dev.upshift.plan.ControllerChange;
import dev.upshift.plan.EveryAction;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.Origin;
import dev.upshift.plan.Plan;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds what each action risks that the user must accept with an explicit flag: a PDB, an insight, data or a setting. */
final class Risks implements EveryAction<Stream<Risks.Risk>> {
    private final Plan plan;
    private final Map<NodeSet, List<Origin.Hazard>> restartHazards = new HashMap<>();

    record Risk(String description, Consent flag) {}

    Risks(Plan plan) {
        this.plan = plan;
        plan.origin().kubelets().forEach(set -> restartHazards.put(set.nodes(), set.restartHazards()));
    }

    private static Stream<Risk> risk(String description, Consent.Kind kind, String name) {
        return Stream.of(new Risk(description, new Consent(kind, name)));
    }

    private static Stream<Risk> ofRestart(ObjectRef workload, List<Origin.Hazard> hazards) {
        String named = hazards.stream().map(Names::of).collect(Collectors.joining(", "));
        return hazards.isEmpty()
                ? Stream.empty()
                : risk("restarting " + workload + " (" + named + ")", Consent.Kind.ALLOW_RESTART, workload.path());
    }

    @Override
    public Stream<Risk> upgradeControlPlane(Action.UpgradeControlPlane action) {
        return action.force()
                ? risk(
                        "forcing the control plane upgrade",
                        Consent.Kind.FORCE_INSIGHTS,
                        action.to().toString())
                : Stream.empty();
    }

    @Override
    public Stream<Risk> updateAddon(Action.UpdateAddon action) {
        return Stream.empty();
    }

    @Override
    public Stream<Risk> adoptAddon(Action.AdoptAddon action) {
        String addon = action.name().addonName();
        return action.loses().stream()
                .flatMap(path ->
                        risk("losing " + path + " of add-on " + addon, Consent.Kind.ACCEPT_LOSS, addon + ":" + path));
    }

    @Override
    public Stream<Risk> rollNodegroup(Action.RollNodegroup action) {
        return action.force()
                ? risk("forcing node group " + action.name(), Consent.Kind.FORCE_NODEGROUP, action.name())
                : Stream.empty();
    }

    @Override
    public Stream<Risk> setUpdateConfig(Action.SetUpdateConfig action) {
        return Stream.empty();
    }

    @Override
    public Stream<Risk> restartWorkload(Action.RestartWorkload action) {
        return ofRestart(action.workload(), restartHazards.getOrDefault(NodeSet.fargate(action.workload()), List.of()));
    }

    @Override
    public Stream<Risk> awaitNodes(Action.AwaitNodes action) {
        return Stream.empty();
    }

    @Override
    public Stream<Risk> handoff(Action.Handoff action) {
        return Stream.empty();
    }

    @Override
    public Stream<Risk> runHook(Action.RunHook action) {
        return Stream.empty();
    }

    @Override
    public Stream<Risk> verify(Action.Verify action) {
        return Stream.empty();
    }

    @Override
    public Stream<Risk> scaleNodegroup(Action.ScaleNodegroup action) {
        // OutageRules checks that the plan is an offline one, which the user asks for by its strategy.
        return Stream.empty();
    }

    @Override
    public Stream<Risk> scaleWorkload(Action.ScaleWorkload action) {
        return plan.goesOffline()
                ? Stream.empty()
                : risk(
                        "stopping " + action.workload(),
                        Consent.Kind.ALLOW_RESTART,
                        action.workload().path());
    }

    @Override
    public Stream<Risk> setFailurePolicy(Action.SetFailurePolicy action) {
        return Stream.empty();
    }

    @Override
    public Stream<Risk> setInstanceType(Action.SetInstanceType action) {
        return Stream.empty();
    }

    @Override
    public Stream<Risk> reserveCapacity(Action.ReserveCapacity action) {
        return Stream.empty();
    }

    @Override
    public Stream<Risk> releaseCapacity(Action.ReleaseCapacity action) {
        return Stream.empty();
    }

    @Override
    public Stream<Risk> rollBackControlPlane(Action.RollBackControlPlane action) {
        return action.force()
                ? risk(
                        "forcing the rollback",
                        Consent.Kind.FORCE_INSIGHTS,
                        action.to().toString())
                : Stream.empty();
    }

    @Override
    public Stream<Risk> enableExtendedSupport(Action.EnableExtendedSupport action) {
        return Stream.empty();
    }

    @Override
    public Stream<Risk> setCanary(MigrationAction.SetCanary action) {
        return Stream.empty();
    }

    @Override
    public Stream<Risk> setPace(MigrationAction.SetPace action) {
        return Stream.empty();
    }

    @Override
    public Stream<Risk> moveWorkload(MigrationAction.MoveWorkload action) {
        return ofRestart(action.workload(), action.hazards());
    }

    @Override
    public Stream<Risk> annotateAddon(MigrationAction.AnnotateAddon action) {
        return Stream.empty();
    }

    @Override
    public Stream<Risk> deleteFargateProfile(MigrationAction.DeleteFargateProfile action) {
        return Stream.empty();
    }

    @Override
    public Stream<Risk> createNodegroup(MigrationAction.CreateNodegroup action) {
        return Stream.empty();
    }

    @Override
    public Stream<Risk> setCordon(MigrationAction.SetCordon action) {
        return Stream.empty();
    }

    @Override
    public Stream<Risk> setFrozen(MigrationAction.SetFrozen action) {
        return Stream.empty();
    }

    @Override
    public Stream<Risk> setScalingGroup(MigrationAction.SetScalingGroup action) {
        return Stream.empty();
    }

    @Override
    public Stream<Risk> drainNodes(MigrationAction.DrainNodes action) {
        return action.losses().stream()
                .flatMap(lost -> risk("evicting " + lost, Consent.Kind.ALLOW_EVICTION, lost.path()));
    }

    @Override
    public Stream<Risk> deleteNodegroup(MigrationAction.DeleteNodegroup action) {
        return Stream.empty();
    }

    @Override
    public Stream<Risk> upgradeCrds(ControllerChange.UpgradeCrds action) {
        return Stream.empty();
    }

    @Override
    public Stream<Risk> upgradeController(ControllerChange.UpgradeController action) {
        return action.dropsValues().isEmpty()
                ? Stream.empty()
                : risk("dropping " + action.dropsValues(), Consent.Kind.UNPIN_IMAGE, action.name());
    }

    @Override
    public Stream<Risk> setDriftHold(ControllerChange.SetDriftHold action) {
        return Stream.empty();
    }

    @Override
    public Stream<Risk> setPoolEmpty(ControllerChange.SetPoolEmpty action) {
        return Stream.empty();
    }

    @Override
    public Stream<Risk> setAmis(ControllerChange.SetAmis action) {
        return Stream.empty();
    }

    @Override
    public Stream<Risk> setTestPool(ControllerChange.SetTestPool action) {
        return Stream.empty();
    }

    @Override
    public Stream<Risk> uncordonPool(ControllerChange.UncordonPool action) {
        return Stream.empty();
    }
}
