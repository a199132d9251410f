package dev.upshift.run.step.verify;

import dev.upshift.check.Goals;
import dev.upshift.check.rollback.Recovery;
import dev.upshift.model.Finding;
import dev.upshift.model.Problem;
import dev.upshift.model.Reason;
import dev.upshift.model.Words;
import dev.upshift.model.settings.Timeout;
import dev.upshift.plan.Action;
import dev.upshift.plan.Direction;
import dev.upshift.plan.Goal;
import dev.upshift.plan.Step;
import dev.upshift.run.step.api.Handler;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import dev.upshift.run.step.api.WaitTimer;
import dev.upshift.run.step.node.CordonsLeft;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Verifies a stage. It repeats the checks while all blockers may clear by themselves, up to the settle timeout. */
public final class VerifyHandler implements Handler {
    private final StepContext context;
    private final Step step;
    private final Verification verification;
    private final List<Goal> goals;
    private final WaitTimer toSettle;
    private boolean begun;
    private @Nullable List<Finding> passedWith;

    public VerifyHandler(StepContext context, Step step, Action.Verify action) {
        this.context = context;
        this.step = step;
        goals = action.goals();
        verification = new Verification(context.inspection(), action.goals(), context.hookEnvironment(step));
        toSettle = context.timer(Timeout.SETTLE);
    }

    @Override
    public StepState observe() {
        if (context.hasPassed(step)) {
            return StepState.DONE;
        }
        if (!begun) {
            return StepState.TO_DO;
        }
        return verification
                .poll(context.live()::evidenceToVerify)
                .map(this::stateAfter)
                .orElse(new StepState.Running("A verification hook is running."));
    }

    private StepState stateAfter(List<Finding> findings) {
        List<Finding> blockers = findings.stream().filter(Finding::blocks).toList();
        if (blockers.isEmpty()) {
            passedWith = findings;
            return StepState.DUE;
        }
        boolean mayPass = blockers.stream().allMatch(Finding::mayPass);
        if (mayPass && !toSettle.hasRunOut()) {
            return new StepState.Running("Waiting for the cluster to become healthy: " + Words.first(blockers));
        }
        if (context.direction() == Direction.DOWN && allVersionsAreBack()) {
            Recovery recovery = context.live().recovery();
            if (!recovery.unhealthy().isEmpty()) {
                return new StepState.Failed(new Problem(
                        Reason.STEP_FAILED,
                        recovery.describe(context.saved().plan().to()),
                        "Look for a cause other than the Kubernetes version. Fix these, then apply the plan again to verify it.",
                        blockers));
            }
        }
        return new StepState.Failed(new Problem(
                Reason.STEP_FAILED,
                "Stage " + step.stage() + " failed its verification" + (mayPass ? ", even after " + toSettle : "")
                        + ".",
                "Fix these, then apply the plan again to repeat the verification.",
                blockers));
    }

    private boolean allVersionsAreBack() {
        return goals.stream()
                .allMatch(
                        goal -> Goals.shortfall(goal, context.live().evidence()).isEmpty());
    }

    @Override
    public void advance() {
        // A rollback may have no node group to update, and the pods may need the cordoned nodes to recover.
        if (!begun && new CordonsLeft(context, step).lift()) {
            return;
        }
        begun = true;
        if (passedWith != null) {
            context.pass(step);
            context.ledger().warn(step, passedWith);
        }
    }
}
