package dev.upshift.run.step.canary;

import dev.upshift.plan.CanaryAction;
import dev.upshift.plan.DrainTarget;
import dev.upshift.run.step.api.ActionHandler;
import dev.upshift.run.step.api.Cordons;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;

/** Accepts a canary. Until this step has passed, any failure undoes the canary. */
public final class CanaryPromotionHandler extends ActionHandler<CanaryAction.PromoteCanary> {
    public CanaryPromotionHandler(StepContext context, CanaryAction.PromoteCanary action) {
        super(context, action);
    }

    @Override
    public StepState observe() {
        if (context.hasPassed()) {
            return StepState.DONE;
        }
        boolean wasCreated = !context.live()
                .nodesOf(new DrainTarget.ChosenForCanary(action.nodegroup()))
                .isEmpty();
        if (wasCreated && context.remainingNodegroup(action.canary()).isEmpty()) {
            return new StepState.Failed(
                    "Someone deleted node group " + action.canary()
                            + " before the soak had ended, so the new nodes are not proven.",
                    "Apply the plan again.");
        }
        StepState cordons = Cordons.add(context, context.live().nodesOfGroup(action.canary()));
        return cordons instanceof StepState.Done ? context.passing() : cordons;
    }
}
