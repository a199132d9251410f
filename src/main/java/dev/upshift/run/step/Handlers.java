package dev.upshift.run.step;

import dev.upshift.plan.Action;
import dev.upshift.plan.ControllerChange;
import dev.upshift.plan.Goal;
import dev.upshift.plan.Move;
import dev.upshift.plan.Step;
import dev.upshift.plan.StepId;
import dev.upshift.port.TerraformPort;
import dev.upshift.run.lock.OpenBracket;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Gives each step its handler, and the same one for the whole run. */
public final class Handlers {
    private final Workbench bench;
    private final Brackets brackets;
    private final TerraformHandler.Turn terraformTurn = new TerraformHandler.Turn();
    private final Map<StepId, Handler> byStep = new HashMap<>();
    private final Map<StepId, Action> actions = new HashMap<>();

    public Handlers(Workbench bench) {
        this.bench = bench;
        brackets = new Brackets(bench, this::of);
    }

    public Handler of(Step step) {
        // A restore goes by the value that was found on the cluster, not by the plan's.
        Step actual = bench.ledger()
                .note()
                .closedBy(step.id(), bench.saved().id())
                .map(bracket -> step.with(bracket.restore()))
                .orElse(step);
        Handler handler = byStep.get(step.id());
        if (handler == null || !actual.action().equals(actions.get(step.id()))) {
            handler = make(actual);
            byStep.put(step.id(), handler);
            actions.put(step.id(), actual.action());
        }
        return handler;
    }

    /** The plan's temporary changes that the cluster shows, for when no note says which were made. */
    public List<OpenBracket> unrecordedChanges(boolean abandoning) {
        return new UnrecordedChanges(bench, brackets, this::make).find(abandoning);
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
            return byItsMeans(new ControlPlaneHandler(bench, step, action.to(), action.force()));
        }

        @Override
        public Handler rollBackControlPlane(Action.RollBackControlPlane action) {
            return byItsMeans(new ControlPlaneHandler(bench, step, action.to(), action.force()));
        }

        @Override
        public Handler enableExtendedSupport(Action.EnableExtendedSupport action) {
            return new SupportPolicyHandler(bench, step);
        }

        @Override
        public Handler scaleNodegroup(Action.ScaleNodegroup action) {
            boolean opens = bench.saved().plan().openedBy(step).isPresent();
            return brackets.end(
                    step,
                    action.empties() && (opens || brackets.endsTestNode(step))
                            ? new ScaleDownHandler(bench, step, action)
                            : new ScaleUpHandler(bench, step, action));
        }

        @Override
        public Handler scaleWorkload(Action.ScaleWorkload action) {
            return brackets.end(step, new ReplicasChange(bench, step, action));
        }

        @Override
        public Handler setFailurePolicy(Action.SetFailurePolicy action) {
            return brackets.end(step, new FailurePolicyChange(bench, step, action));
        }

        @Override
        public Handler setInstanceType(Action.SetInstanceType action) {
            return brackets.end(step, new InstanceTypeChange(bench, step, action));
        }

        @Override
        public Handler reserveCapacity(Action.ReserveCapacity action) {
            return brackets.end(step, new ReserveHandler(bench, step, action));
        }

        @Override
        public Handler releaseCapacity(Action.ReleaseCapacity action) {
            return brackets.end(step, new ReleaseHandler(bench, step, action));
        }

        @Override
        public Handler updateAddon(Action.UpdateAddon action) {
            return byItsMeans(new AddonUpdateHandler(bench, step, action));
        }

        @Override
        public Handler adoptAddon(Action.AdoptAddon action) {
            return new AdoptionHandler(bench, step, action);
        }

        @Override
        public Handler rollNodegroup(Action.RollNodegroup action) {
            return byItsMeans(new NodegroupHandler(bench, step, action));
        }

        @Override
        public Handler setUpdateConfig(Action.SetUpdateConfig action) {
            return brackets.end(step, new UpdateConfigChange(bench, step, action));
        }

        @Override
        public Handler restartWorkload(Action.RestartWorkload action) {
            return new RestartHandler(bench, step, action);
        }

        @Override
        public Handler awaitNodes(Action.AwaitNodes action) {
            return new AwaitNodesHandler(bench, step, action);
        }

        @Override
        public Handler handoff(Action.Handoff action) {
            return action.goal() instanceof Goal.Condition condition
                    ? new ConditionHandler(bench, condition)
                    : new HandoffHandler(bench, action);
        }

        @Override
        public Handler move(Move action) {
            return action.accept(new MoveHandlers(bench, step, brackets));
        }

        @Override
        public Handler controllerChange(ControllerChange action) {
            return action.accept(new ControllerHandlers(bench, step, brackets));
        }

        @Override
        public Handler runHook(Action.RunHook action) {
            return new HookHandler(bench, step, action);
        }

        @Override
        public Handler verify(Action.Verify action) {
            return new VerifyHandler(bench, step, action);
        }

        private Handler byItsMeans(VersionHandler direct) {
            TerraformPort terraform = bench.ports().terraform();
            return step.goesThroughTerraform() && terraform != null
                    ? new TerraformHandler(bench, step, direct, terraform, terraformTurn)
                    : direct;
        }
    }
}
