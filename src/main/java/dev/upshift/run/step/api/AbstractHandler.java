package dev.upshift.run.step.api;

import dev.upshift.plan.Step;

/** A handler that works out its next change while it looks, so that the two can never disagree. */
public abstract class AbstractHandler implements Handler {
    public final StepContext context;
    public final Step step;

    private Runnable next = () -> {};

    public AbstractHandler(StepContext context, Step step) {
        this.context = context;
        this.step = step;
    }

    @Override
    public final void advance() {
        next.run();
    }

    /** A change that waits for its turn and its gate. */
    public final StepState toDo(String what, Runnable request) {
        return toDo(() -> context.change(step, what, request));
    }

    public final StepState toDo(Runnable work) {
        next = work;
        return StepState.TO_DO;
    }

    /** Something to note or to undo, which nothing should hold up. */
    public final StepState due(Runnable work) {
        next = work;
        return StepState.DUE;
    }
}
