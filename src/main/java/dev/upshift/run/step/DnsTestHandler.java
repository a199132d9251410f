package dev.upshift.run.step;

import dev.upshift.plan.Move;
import dev.upshift.plan.Step;

/** Starts the pod that tests CoreDNS in its new place. If it cannot resolve, CoreDNS goes back as after any failed move. */
final class DnsTestHandler implements Handler {
    private final Workbench bench;
    private final Step step;
    private Handler current;

    DnsTestHandler(Workbench bench, Step step, CanaryChange testPod) {
        this.bench = bench;
        this.step = step;
        current = testPod;
    }

    @Override
    public StepState observe() {
        StepState state = current.observe();
        if (current instanceof CanaryChange && state instanceof StepState.Failed failed) {
            Move.MoveWorkload move = moveBefore(step);
            if (!move.handedOff()) {
                current = MoveHandler.takingBack(bench, step, move, failed.problem());
                return current.observe();
            }
        }
        return state;
    }

    @Override
    public void advance() {
        current.advance();
    }

    private Move.MoveWorkload moveBefore(Step later) {
        Step earlier = bench.saved().plan().step(later.needs().get(0)).orElseThrow();
        return earlier.action() instanceof Move.MoveWorkload move ? move : moveBefore(earlier);
    }
}
