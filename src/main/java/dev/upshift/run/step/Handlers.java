package dev.upshift.run.step;

import dev.upshift.plan.Action;
import dev.upshift.plan.ControllerChange;
import dev.upshift.plan.Goal;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.Step;
import dev.upshift.plan.StepId;
import dev.upshift.port.TerraformPort;
import dev.upshift.run.lock.RecordedChange;
import dev.upshift.run.step.addon.AddonUpdateHandler;
import dev.upshift.run.step.addon.AdoptionHandler;
import dev.upshift.run.step.api.Handler;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.VersionHandler;
import dev.upshift.run.step.controlplane.ControlPlaneHandler;
import dev.upshift.run.step.controlplane.SupportPolicyHandler;
import dev.upshift.run.step.node.AwaitNodesHandler;
import dev.upshift.run.step.node.CancelReservationHandler;
import dev.upshift.run.step.node.NodegroupHandler;
import dev.upshift.run.step.node.ReserveHandler;
import dev.upshift.run.step.node.RestartHandler;
import dev.upshift.run.step.node.UpdateConfigHandler;
import dev.upshift.run.step.offline.FailurePolicyHandler;
import dev.upshift.run.step.offline.InstanceTypeHandler;
import dev.upshift.run.step.offline.ReplicasHandler;
import dev.upshift.run.step.offline.ScaleDownHandler;
import dev.upshift.run.step.offline.ScaleUpHandler;
import dev.upshift.run.step.temporary.TemporaryChangeHandlers;
import dev.upshift.run.step.temporary.UnrecordedChanges;
import dev.upshift.run.step.terraform.TerraformHandler;
import dev.upshift.run.step.verify.ConditionHandler;
import dev.upshift.run.step.verify.HookHandler;
import dev.upshift.run.step.verify.ManualStepHandler;
import dev.upshift.run.step.verify.VerifyHandler;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Creates the handler for each step, and reuses it while the step's action stays the same. */
public final class Handlers {
    private final StepContext context;
    private final TemporaryChangeHandlers brackets;
    private final TerraformHandler.Turn terraformTurn = new TerraformHandler.Turn();
    private final Map<StepId, Handler> byStep = new HashMap<>();
    private final Map<StepId, Action> actions = new HashMap<>();

    public Handlers(StepContext context) {
        this.context = context;
        brackets = new TemporaryChangeHandlers(context, this::of);
    }

    public Handler of(Step step) {
        // A restore uses the value that was found on the cluster, not the one in the plan.
        Step actual = context.ledger()
                .note()
                .closedBy(step.id(), context.saved().id())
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
        return new UnrecordedChanges(context, brackets, this::make).find(abandoning);
    }

    private Handler make(Step step) {
        return step.action().accept(new Maker(step));
    }

    private final class Maker implements Action.Visitor<Handler> {
        private final Step step;

        Maker(Step step) {
            this.step = step;
        }

        @Override
        public Handler upgradeControlPlane(Action.UpgradeControlPlane action) {
            return byItsMeans(new ControlPlaneHandler(context, step, action.to(), action.force()));
        }

        @Override
        public Handler rollBackControlPlane(Action.RollBackControlPlane action) {
            return byItsMeans(new ControlPlaneHandler(context, step, action.to(), action.force()));
        }

        @Override
        public Handler enableExtendedSupport(Action.EnableExtendedSupport action) {
            return new SupportPolicyHandler(context, step);
        }

        @Override
        public Handler scaleNodegroup(Action.ScaleNodegroup action) {
            boolean opens = context.saved().plan().openedBy(step).isPresent();
            return brackets.end(
                    step,
                    action.empties() && (opens || brackets.endsTestNode(step))
                            ? new ScaleDownHandler(context, step, action)
                            : new ScaleUpHandler(context, step, action));
        }

        @Override
        public Handler scaleWorkload(Action.ScaleWorkload action) {
            return brackets.end(step, new ReplicasHandler(context, step, action));
        }

        @Override
        public Handler setFailurePolicy(Action.SetFailurePolicy action) {
            return brackets.end(step, new FailurePolicyHandler(context, step, action));
        }

        @Override
        public Handler setInstanceType(Action.SetInstanceType action) {
            return brackets.end(step, new InstanceTypeHandler(context, step, action));
        }

        @Override
        public Handler reserveCapacity(Action.ReserveCapacity action) {
            return brackets.end(step, new ReserveHandler(context, step, action));
        }

        @Override
        public Handler releaseCapacity(Action.ReleaseCapacity action) {
            return brackets.end(step, new CancelReservationHandler(context, step, action));
        }

        @Override
        public Handler updateAddon(Action.UpdateAddon action) {
            return byItsMeans(new AddonUpdateHandler(context, step, action));
        }

        @Override
        public Handler adoptAddon(Action.AdoptAddon action) {
            return new AdoptionHandler(context, step, action);
        }

        @Override
        public Handler rollNodegroup(Action.RollNodegroup action) {
            return byItsMeans(new NodegroupHandler(context, step, action));
        }

        @Override
        public Handler setUpdateConfig(Action.SetUpdateConfig action) {
            return brackets.end(step, new UpdateConfigHandler(context, step, action));
        }

        @Override
        public Handler restartWorkload(Action.RestartWorkload action) {
            return new RestartHandler(context, step, action);
        }

        @Override
        public Handler awaitNodes(Action.AwaitNodes action) {
            return new AwaitNodesHandler(context, step, action);
        }

        @Override
        public Handler handoff(Action.Handoff action) {
            return action.goal() instanceof Goal.Condition condition
                    ? new ConditionHandler(context, condition)
                    : new ManualStepHandler(context, action);
        }

        @Override
        public Handler move(MigrationAction action) {
            return action.accept(new MoveHandlers(context, step, brackets));
        }

        @Override
        public Handler controllerChange(ControllerChange action) {
            return action.accept(new ControllerHandlers(context, step, brackets));
        }

        @Override
        public Handler runHook(Action.RunHook action) {
            return new HookHandler(context, step, action);
        }

        @Override
        public Handler verify(Action.Verify action) {
            return new VerifyHandler(context, step, action);
        }

        private Handler byItsMeans(VersionHandler direct) {
            TerraformPort terraform = context.ports().terraform();
            return step.goesThroughTerraform() && terraform != null
                    ? new TerraformHandler(context, step, direct, terraform, terraformTurn)
                    : direct;
        }
    }
}
