package dev.upshift.run.step.api;

import dev.upshift.plan.Step;

/** A handler that decides its next change while it observes, so that the change always matches the observed state. */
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

    /** Work that only records or undoes something, and that nothing should delay. */
    public final StepState due(Runnable work) {
        next = work;
        return StepState.DUE;
    }
}
