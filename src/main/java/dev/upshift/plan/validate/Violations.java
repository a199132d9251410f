package dev.upshift.plan.validate;

import dev.upshift.plan.StepId;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** Collects the violations that one set of rules finds. */
record Violations(Violation.Invariant invariant, Collection<Violation> found) {

    void add(@Nullable StepId step, Object thing, String expected, Object actual) {
        found.add(new Violation(
                step, invariant, "For " + thing + ", expected " + expected + ", but found " + actual + "."));
    }

    /** Adds a violation that is no single step's fault. */
    void addForPlan(Object thing, String expected, Object actual) {
        add(null, thing, expected, actual);
    }
}
