package dev.upshift.run.step.migration;

import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.Step;
import dev.upshift.run.step.api.Handler;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;

/**
 * Starts the pod that tests CoreDNS after its move. If the pod cannot resolve names, the move is reverted like any
 * failed move.
 */
public final class DnsTestHandler implements Handler {
    private final StepContext context;
    private final Step step;
    private Handler current;

    public DnsTestHandler(StepContext context, Step step, CanaryHandler testPod) {
        this.context = context;
        this.step = step;
        current = testPod;
    }

    @Override
    public StepState observe() {
        StepState state = current.observe();
        if (current instanceof CanaryHandler && state instanceof StepState.Failed failed) {
            MigrationAction.MoveWorkload move = moveBefore(step);
            if (!move.handedOff()) {
                current = WorkloadMoveHandler.takingBack(context, step, move, failed.problem());
                return current.observe();
            }
        }
        return state;
    }

    @Override
    public void advance() {
        current.advance();
    }

    private MigrationAction.MoveWorkload moveBefore(Step later) {
        Step earlier = context.saved().plan().step(later.needs().get(0)).orElseThrow();
        return earlier.action() instanceof MigrationAction.MoveWorkload move ? move : moveBefore(earlier);
    }
}
