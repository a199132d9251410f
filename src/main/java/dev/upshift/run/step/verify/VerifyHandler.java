package dev.upshift.run.step.verify;

import dev.upshift.check.Goals;
import dev.upshift.check.rollback.Recovery;
import dev.upshift.model.Finding;
import dev.upshift.model.Words;
import dev.upshift.model.settings.Timeout;
import dev.upshift.plan.Action;
import dev.upshift.plan.Direction;
import dev.upshift.plan.Goal;
import dev.upshift.run.health.RunPaused;
import dev.upshift.run.step.api.ActionHandler;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import dev.upshift.run.step.api.WaitTimer;
import dev.upshift.run.step.node.CordonsLeft;
import java.util.List;

/** Verifies a stage. It repeats the checks while all blockers may clear by themselves, up to the settle timeout. */
public final class VerifyHandler extends ActionHandler<Action.Verify> {
    private final Verification verification = new Verification(
            context.inspection(),
            action.goals(),
            context.hookEnvironment(),
            context.ports().clock(),
            context.run().poll());
    private final List<Goal> goals = action.goals();
    private final WaitTimer toSettle = context.timer(Timeout.SETTLE);
    private final WaitTimer whileUnknown = context.timer(Timeout.GATE);
    private boolean begun;

    public VerifyHandler(StepContext context, Action.Verify action) {
        super(context, action);
    }

    @Override
    public StepState observe() {
        if (context.hasPassed()) {
            return StepState.DONE;
        }
        if (!begun) {
            // A rollback may have no node group to update, and the pods may need the cordoned nodes to recover.
            return new StepState.ToDo(() -> begun = !new CordonsLeft(context).lift());
        }
        Verification.Result result = verification.poll(context.live().evidenceToVerify());
        if (result instanceof Verification.Blocked blocked) {
            return stateAfter(blocked.blockers(), blocked.mayPass());
        }
        whileUnknown.reset();
        return result instanceof Verification.Passed passed
                ? context.passing(passed.findings())
                : new StepState.Running(((Verification.Pending) result).why());
    }

    private StepState stateAfter(List<Finding> blockers, boolean mayPass) {
        if (context.inspection().checks().unknown().containsAll(blockers)) {
            if (whileUnknown.hasRunOut()) {
                throw RunPaused.becauseOf(
                        blockers, context.inspection().settings().timeout(Timeout.GATE));
            }
            return new StepState.Running("Waiting for a health check to answer: " + Words.first(blockers));
        }
        whileUnknown.reset();
        if (mayPass && !toSettle.hasRunOut()) {
            return new StepState.Running("Waiting for the cluster to become healthy: " + Words.first(blockers));
        }
        if (context.direction() == Direction.DOWN && allVersionsAreBack()) {
            Recovery recovery = context.live().recovery();
            if (!recovery.unhealthy().isEmpty()) {
                return new StepState.Failed(
                        recovery.describe(context.plan().to()),
                        "Look for a cause other than the Kubernetes version. Fix these, then apply the plan again to verify it.",
                        blockers);
            }
        }
        return new StepState.Failed(
                "Stage " + context.step().stage() + " failed its verification"
                        + (mayPass ? ", even after " + toSettle : "") + ".",
                "Fix these, then apply the plan again to repeat the verification.",
                blockers);
    }

    private boolean allVersionsAreBack() {
        return goals.stream()
                .allMatch(
                        goal -> Goals.shortfall(goal, context.live().evidence()).isEmpty());
    }
}
