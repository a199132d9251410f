package dev.upshift.run.step.api;

import dev.upshift.model.Finding;
import dev.upshift.plan.Step;
import dev.upshift.run.lock.LeaseNote;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * The only way for a handler to change anything. This ensures that every change is made under the lock and is written
 * to the journal.
 */
public interface Ledger {
    LeaseNote note();

    void amend(UnaryOperator<LeaseNote> change);

    /** Renews the lock, records the intent, and sends the request. */
    <T> T change(Step step, String what, Supplier<T> request);

    void warn(Step step, List<Finding> findings);
}
