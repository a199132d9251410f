package dev.upshift.run.step;

import dev.upshift.plan.Step;

/** A handler that works out its next change while it looks, so that the two can never disagree. */
abstract class Decider implements Handler {
    final Workbench bench;
    final Step step;

    private Runnable next = () -> {};

    Decider(Workbench bench, Step step) {
        this.bench = bench;
        this.step = step;
    }

    @Override
    public final void advance() {
        next.run();
    }

    /** A change that waits for its turn and its gate. */
    final StepState toDo(String what, Runnable request) {
        return toDo(() -> bench.change(step, what, request));
    }

    final StepState toDo(Runnable work) {
        next = work;
        return StepState.TO_DO;
    }

    /** Something to note or to undo, which nothing should hold up. */
    final StepState due(Runnable work) {
        next = work;
        return StepState.DUE;
    }
}
