package dev.upshift.run.step.api;

/** The handler of one type of action. */
public abstract class ActionHandler<A> implements Handler {
    protected final StepContext context;
    protected final A action;

    protected ActionHandler(StepContext context, A action) {
        this.context = context;
        this.action = action;
    }
}
