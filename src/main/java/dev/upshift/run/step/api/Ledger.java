package dev.upshift.run.step.api;

import dev.upshift.model.Finding;
import dev.upshift.plan.Step;
import dev.upshift.port.Ports;
import dev.upshift.run.lock.LeaseNote;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * The only way for a handler to change anything. This ensures that every change is made under the lock and is written
 * to the journal.
 */
public interface Ledger {
    LeaseNote note();

    void amend(UnaryOperator<LeaseNote> change);

    /** Renews the lock, records the intent, and then lends the writers to the request, which must not keep them. */
    <T> T change(Step step, String what, Function<Ports, T> request);

    void warn(Step step, List<Finding> findings);

    /** Tells the user a result, which stays on the screen, unlike a step's progress. */
    void report(Step step, String result);
}
