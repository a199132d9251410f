package dev.upshift.run.step;

import dev.upshift.plan.Action;
import dev.upshift.plan.Bracket;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;
import dev.upshift.plan.StepId;
import dev.upshift.run.lock.OpenBracket;
import java.util.HashMap;
import java.util.Map;

/** Gives each step its handler, and the same one for the whole run. */
public final class Handlers {
    private final Workbench bench;
    private final Plan plan;
    private final Map<StepId, Handler> byStep = new HashMap<>();

    public Handlers(Workbench bench) {
        this.bench = bench;
        plan = bench.saved().plan();
    }

    public Handler of(Step step) {
        return byStep.computeIfAbsent(step.id(), unused -> step.action().accept(new Maker(step)));
    }

    private Step stepOf(StepId id) {
        return plan.step(id).orElseThrow();
    }

    private Handler opening(Bracket bracket, Handler change) {
        OpenBracket noted = new OpenBracket(
                bench.saved().id(), bracket.close(), stepOf(bracket.close()).action());
        return new OpeningHandler(
                bench,
                noted,
                change,
                () -> bracket.body().stream()
                        .map(id -> of(stepOf(id)).observe())
                        .anyMatch(state -> state instanceof StepState.ToDo || state instanceof StepState.Waiting));
    }

    private final class Maker implements Action.Visitor<Handler> {
        private final Step step;

        Maker(Step step) {
            this.step = step;
        }

        @Override
        public Handler upgradeControlPlane(Action.UpgradeControlPlane action) {
            return new ControlPlaneHandler(bench, step, action);
        }

        @Override
        public Handler updateAddon(Action.UpdateAddon action) {
            return new AddonUpdateHandler(bench, step, action);
        }

        @Override
        public Handler adoptAddon(Action.AdoptAddon action) {
            return new AdoptionHandler(bench, step, action);
        }

        @Override
        public Handler rollNodegroup(Action.RollNodegroup action) {
            return new NodegroupHandler(bench, step, action);
        }

        @Override
        public Handler setUpdateConfig(Action.SetUpdateConfig action) {
            Handler change = new UpdateConfigChange(bench, step, action);
            return plan.brackets().stream()
                    .filter(bracket -> bracket.open().equals(step.id()))
                    .findFirst()
                    .map(bracket -> opening(bracket, change))
                    .orElseGet(() -> new ClosingHandler(bench, step, change));
        }

        @Override
        public Handler restartWorkload(Action.RestartWorkload action) {
            return new RestartHandler(bench, step, action);
        }

        @Override
        public Handler awaitNodes(Action.AwaitNodes action) {
            return new AwaitNodesHandler(bench, action);
        }

        @Override
        public Handler handoff(Action.Handoff action) {
            return new HandoffHandler(bench, action);
        }

        @Override
        public Handler runHook(Action.RunHook action) {
            return new HookHandler(bench, step, action);
        }

        @Override
        public Handler verify(Action.Verify action) {
            return new VerifyHandler(bench, step, action);
        }
    }
}
