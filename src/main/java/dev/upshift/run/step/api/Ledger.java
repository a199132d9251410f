package dev.upshift.run.step.api;

import dev.upshift.model.Finding;
import dev.upshift.plan.Step;
import dev.upshift.run.lock.LeaseNote;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** A handler's only way to change anything, which is how every change comes to be locked and journalled. */
public interface Ledger {
    LeaseNote note();

    void amend(UnaryOperator<LeaseNote> change);

    /** Renews the lock, records the intent, and sends the request. */
    <T> T change(Step step, String what, Supplier<T> request);

    void warn(Step step, List<Finding> findings);
}
