package dev.upshift.run.step;

import dev.upshift.plan.Action;
import dev.upshift.plan.CanaryAction;
import dev.upshift.plan.ControllerChange;
import dev.upshift.plan.EveryAction;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.Step;
import dev.upshift.plan.StepId;
import dev.upshift.plan.TemporaryAction;
import dev.upshift.port.TerraformPort;
import dev.upshift.run.lock.RecordedChange;
import dev.upshift.run.step.addon.AddonAnnotationHandler;
import dev.upshift.run.step.addon.AddonUpdateHandler;
import dev.upshift.run.step.addon.AdoptionHandler;
import dev.upshift.run.step.api.Cordons;
import dev.upshift.run.step.api.Handler;
import dev.upshift.run.step.api.RunContext;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.VersionHandler;
import dev.upshift.run.step.canary.CanaryCoverageHandler;
import dev.upshift.run.step.canary.CanaryCreationHandler;
import dev.upshift.run.step.canary.CanaryNodesHandler;
import dev.upshift.run.step.canary.CanaryPromotionHandler;
import dev.upshift.run.step.canary.CanaryRemovalHandler;
import dev.upshift.run.step.canary.CanaryTaintsHandler;
import dev.upshift.run.step.canary.MoveTrialHandler;
import dev.upshift.run.step.canary.TrialStepHandler;
import dev.upshift.run.step.controller.ControllerHandler;
import dev.upshift.run.step.controller.CrdsHandler;
import dev.upshift.run.step.controlplane.ControlPlaneHandler;
import dev.upshift.run.step.controlplane.SupportPolicyHandler;
import dev.upshift.run.step.karpenter.DriftHoldHandler;
import dev.upshift.run.step.karpenter.NodeClassAmisHandler;
import dev.upshift.run.step.karpenter.NodePoolEmptyHandler;
import dev.upshift.run.step.karpenter.TestNodePoolHandler;
import dev.upshift.run.step.migration.CanaryHandler;
import dev.upshift.run.step.migration.FreezeHandler;
import dev.upshift.run.step.migration.GroupCreationHandler;
import dev.upshift.run.step.migration.GroupDeletionHandler;
import dev.upshift.run.step.migration.ProfileDeletionHandler;
import dev.upshift.run.step.migration.RolloutStrategyHandler;
import dev.upshift.run.step.migration.WorkloadMoveHandler;
import dev.upshift.run.step.node.AwaitNodesHandler;
import dev.upshift.run.step.node.CancelReservationHandler;
import dev.upshift.run.step.node.CordonHandler;
import dev.upshift.run.step.node.DrainHandler;
import dev.upshift.run.step.node.FirstNodesHandler;
import dev.upshift.run.step.node.NodegroupHandler;
import dev.upshift.run.step.node.ReserveHandler;
import dev.upshift.run.step.node.RestartHandler;
import dev.upshift.run.step.node.ScalingGroupHandler;
import dev.upshift.run.step.node.UpdateConfigHandler;
import dev.upshift.run.step.offline.FailurePolicyHandler;
import dev.upshift.run.step.offline.InstanceTypeHandler;
import dev.upshift.run.step.offline.ReplicasHandler;
import dev.upshift.run.step.offline.ScaleDownHandler;
import dev.upshift.run.step.offline.ScaleUpHandler;
import dev.upshift.run.step.temporary.TemporaryChangeHandlers;
import dev.upshift.run.step.temporary.UnrecordedChanges;
import dev.upshift.run.step.terraform.TerraformHandler;
import dev.upshift.run.step.verify.HookHandler;
import dev.upshift.run.step.verify.ManualStepHandler;
import dev.upshift.run.step.verify.SoakHandler;
import dev.upshift.run.step.verify.VerifyHandler;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Creates the handler for each step, and reuses it while the step's action stays the same. */
public final class Handlers {
    private final RunContext run;
    private final TemporaryChangeHandlers temporary;
    private final TerraformHandler.Turn terraformTurn = new TerraformHandler.Turn();
    private final Map<StepId, Handler> byStep = new HashMap<>();
    private final Map<StepId, Action> actions = new HashMap<>();

    public Handlers(RunContext run) {
        this.run = run;
        temporary = new TemporaryChangeHandlers(run, this::of);
    }

    public Handler of(Step step) {
        // A restore uses the value that was found on the cluster, not the one in the plan.
        Step actual = run.closedBy(step.id())
                .map(change -> step.with(change.restore()))
                .orElse(step);
        Handler handler = byStep.get(step.id());
        if (handler == null || !actual.action().equals(actions.get(step.id()))) {
            handler = make(actual);
            byStep.put(step.id(), handler);
            actions.put(step.id(), actual.action());
        }
        return handler;
    }

    /**
     * The plan's temporary changes that are visible on the cluster. Used when there is no record of which were made.
     */
    public List<RecordedChange> unrecordedChanges(boolean abandoning) {
        return new UnrecordedChanges(run, temporary, this::make).find(abandoning);
    }

    /** For a hold that the run makes in the course of another step. The caller records it first. */
    public Handler ofDriftHold(Step during, ControllerChange.SetDriftHold hold) {
        return new DriftHoldHandler(run.of(during), hold);
    }

    private Handler make(Step step) {
        StepContext context = run.of(step);
        Handler handler = step.action().accept(new Factory(context));
        return TrialStepHandler.wrap(
                context,
                step.action() instanceof TemporaryAction ? temporary.wrap(context, handler) : handler,
                this::of);
    }

    private final class Factory implements EveryAction<Handler> {
        private final StepContext context;

        Factory(StepContext context) {
            this.context = context;
        }

        @Override
        public Handler upgradeControlPlane(Action.UpgradeControlPlane action) {
            return throughTerraformIfPlanned(new ControlPlaneHandler(context, action.to(), action.force()));
        }

        @Override
        public Handler rollBackControlPlane(Action.RollBackControlPlane action) {
            return throughTerraformIfPlanned(new ControlPlaneHandler(context, action.to(), action.force()));
        }

        @Override
        public Handler enableExtendedSupport(Action.EnableExtendedSupport action) {
            return new SupportPolicyHandler(context);
        }

        @Override
        public Handler scaleNodegroup(Action.ScaleNodegroup action) {
            boolean scalesDown =
                    action.empties() && (context.opensTemporaryChange() || temporary.endsTestNode(context.step()));
            return scalesDown ? new ScaleDownHandler(context, action) : new ScaleUpHandler(context, action);
        }

        @Override
        public Handler scaleWorkload(Action.ScaleWorkload action) {
            return new ReplicasHandler(context, action);
        }

        @Override
        public Handler setFailurePolicy(Action.SetFailurePolicy action) {
            return new FailurePolicyHandler(context, action);
        }

        @Override
        public Handler setInstanceType(Action.SetInstanceType action) {
            return new InstanceTypeHandler(context, action);
        }

        @Override
        public Handler reserveCapacity(Action.ReserveCapacity action) {
            return new ReserveHandler(context, action);
        }

        @Override
        public Handler releaseCapacity(Action.ReleaseCapacity action) {
            return new CancelReservationHandler(context, action);
        }

        @Override
        public Handler updateAddon(Action.UpdateAddon action) {
            return throughTerraformIfPlanned(new AddonUpdateHandler(context, action));
        }

        @Override
        public Handler adoptAddon(Action.AdoptAddon action) {
            return new AdoptionHandler(context, action);
        }

        @Override
        public Handler rollNodegroup(Action.RollNodegroup action) {
            return throughTerraformIfPlanned(new NodegroupHandler(context, action));
        }

        @Override
        public Handler setUpdateConfig(Action.SetUpdateConfig action) {
            return new UpdateConfigHandler(context, action);
        }

        @Override
        public Handler restartWorkload(Action.RestartWorkload action) {
            return new RestartHandler(context, action);
        }

        @Override
        public Handler awaitNodes(Action.AwaitNodes action) {
            return new AwaitNodesHandler(context, action);
        }

        @Override
        public Handler handoff(Action.Handoff action) {
            return new ManualStepHandler(context, action.goal());
        }

        @Override
        public Handler runHook(Action.RunHook action) {
            return new HookHandler(context, action);
        }

        @Override
        public Handler soak(Action.Soak action) {
            return new SoakHandler(context, action);
        }

        @Override
        public Handler verify(Action.Verify action) {
            return new VerifyHandler(context, action);
        }

        @Override
        public Handler setCanary(MigrationAction.SetCanary action) {
            return new CanaryHandler(context, action);
        }

        @Override
        public Handler setPace(MigrationAction.SetPace action) {
            return new RolloutStrategyHandler(context, action);
        }

        @Override
        public Handler moveWorkload(MigrationAction.MoveWorkload action) {
            return new WorkloadMoveHandler(context, action);
        }

        @Override
        public Handler annotateAddon(MigrationAction.AnnotateAddon action) {
            return new AddonAnnotationHandler(context, action);
        }

        @Override
        public Handler deleteFargateProfile(MigrationAction.DeleteFargateProfile action) {
            return new ProfileDeletionHandler(context, action);
        }

        @Override
        public Handler createNodegroup(MigrationAction.CreateNodegroup action) {
            return new GroupCreationHandler(context, action);
        }

        @Override
        public Handler setCordon(MigrationAction.SetCordon action) {
            return new CordonHandler(context, action);
        }

        @Override
        public Handler setFrozen(MigrationAction.SetFrozen action) {
            return new FreezeHandler(context, action);
        }

        @Override
        public Handler setScalingGroup(MigrationAction.SetScalingGroup action) {
            return new ScalingGroupHandler(context, action);
        }

        @Override
        public Handler drainNodes(MigrationAction.DrainNodes action) {
            return action.first() == null
                    ? new DrainHandler(context, action)
                    : new FirstNodesHandler(context, action, action.first());
        }

        @Override
        public Handler deleteNodegroup(MigrationAction.DeleteNodegroup action) {
            return new GroupDeletionHandler(context, action);
        }

        @Override
        public Handler setCanaryNodes(CanaryAction.SetCanaryNodes action) {
            return new CanaryNodesHandler(context, action);
        }

        @Override
        public Handler setTemporaryNodegroup(CanaryAction.SetTemporaryNodegroup action) {
            return action.present()
                    ? new CanaryCreationHandler(context, action)
                    : new CanaryRemovalHandler(context, action);
        }

        @Override
        public Handler setCanaryTaints(CanaryAction.SetCanaryTaints action) {
            return new CanaryTaintsHandler(context, action);
        }

        @Override
        public Handler confirmCanary(CanaryAction.ConfirmCanary action) {
            return new CanaryCoverageHandler(context, action);
        }

        @Override
        public Handler setMoveTrial(CanaryAction.SetMoveTrial action) {
            return new MoveTrialHandler(context, action);
        }

        @Override
        public Handler promoteCanary(CanaryAction.PromoteCanary action) {
            return new CanaryPromotionHandler(context, action);
        }

        @Override
        public Handler upgradeCrds(ControllerChange.UpgradeCrds action) {
            return new CrdsHandler(context, action);
        }

        @Override
        public Handler upgradeController(ControllerChange.UpgradeController action) {
            return new ControllerHandler(context, action);
        }

        @Override
        public Handler setDriftHold(ControllerChange.SetDriftHold action) {
            return new DriftHoldHandler(context, action);
        }

        @Override
        public Handler setPoolEmpty(ControllerChange.SetPoolEmpty action) {
            return new NodePoolEmptyHandler(context, action);
        }

        @Override
        public Handler setAmis(ControllerChange.SetAmis action) {
            return new NodeClassAmisHandler(context, action);
        }

        @Override
        public Handler setTestPool(ControllerChange.SetTestPool action) {
            return new TestNodePoolHandler(context, action);
        }

        @Override
        public Handler uncordonPool(ControllerChange.UncordonPool action) {
            return () -> Cordons.remove(context, context.live().nodesOfPool(action.nodePool()));
        }

        private Handler throughTerraformIfPlanned(VersionHandler direct) {
            TerraformPort terraform = context.ports().terraform();
            return context.step().goesThroughTerraform() && terraform != null
                    ? new TerraformHandler(context, direct, terraform, terraformTurn)
                    : direct;
        }
    }
}
