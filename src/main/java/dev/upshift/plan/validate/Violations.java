package dev.upshift.plan.validate;

import dev.upshift.plan.StepId;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** Where one set of rules reports what it finds. */
record Violations(Violation.Invariant invariant, Collection<Violation> found) {

    void add(@Nullable StepId step, Object thing, String expected, Object actual) {
        found.add(new Violation(
                step, invariant, "For " + thing + ", expected " + expected + ", but found " + actual + "."));
    }
}
