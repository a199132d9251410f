package dev.upshift.run.step;

import dev.upshift.check.Goals;
import dev.upshift.check.Phrases;
import dev.upshift.check.rollback.Recovery;
import dev.upshift.model.Finding;
import dev.upshift.model.Problem;
import dev.upshift.model.Reason;
import dev.upshift.model.settings.Timeout;
import dev.upshift.plan.Action;
import dev.upshift.plan.Direction;
import dev.upshift.plan.Goal;
import dev.upshift.plan.Step;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Verifies until nothing blocks, for as long as what blocks may pass and the settings allow. */
final class VerifyHandler implements Handler {
    private final Workbench bench;
    private final Step step;
    private final Verification verification;
    private final List<Goal> goals;
    private final Patience toSettle;
    private boolean begun;
    private @Nullable List<Finding> passedWith;

    VerifyHandler(Workbench bench, Step step, Action.Verify action) {
        this.bench = bench;
        this.step = step;
        goals = action.goals();
        verification = new Verification(bench.inspection(), action.goals(), bench.hookEnvironment(step));
        toSettle = bench.patience(Timeout.SETTLE);
    }

    @Override
    public StepState observe() {
        if (bench.hasPassed(step)) {
            return StepState.DONE;
        }
        if (!begun) {
            return StepState.TO_DO;
        }
        return verification
                .poll(bench.world()::evidenceToVerify)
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
            return new StepState.Running("Settling: " + Phrases.first(blockers));
        }
        if (bench.direction() == Direction.DOWN && allVersionsAreBack()) {
            Recovery recovery = bench.world().recovery();
            if (!recovery.unhealthy().isEmpty()) {
                return new StepState.Failed(new Problem(
                        Reason.STEP_FAILED,
                        recovery.describe(bench.saved().plan().to()),
                        "Look for a cause other than the Kubernetes version. Fix these, then apply the plan again to verify it.",
                        blockers));
            }
        }
        return new StepState.Failed(new Problem(
                Reason.STEP_FAILED,
                "Stage " + step.stage() + " failed its verification" + (mayPass ? ", even after " + toSettle : "")
                        + ".",
                "Mend these, then apply the plan again, which verifies anew.",
                blockers));
    }

    private boolean allVersionsAreBack() {
        return goals.stream()
                .allMatch(
                        goal -> Goals.shortfall(goal, bench.world().evidence()).isEmpty());
    }

    @Override
    public void advance() {
        // A rollback may have no node group to update, and the pods may need the cordoned nodes to recover.
        if (!begun && new CordonsLeft(bench, step).lift()) {
            return;
        }
        begun = true;
        if (passedWith != null) {
            bench.pass(step);
            bench.ledger().warn(step, passedWith);
        }
    }
}
