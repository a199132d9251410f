package dev.upshift.plan.validate;

import dev.upshift.plan.Step;
import java.util.ArrayList;
import java.util.List;

/** The values that one thing has over time: its original value, then one for each step that changes it, in order. */
final class Timeline<V> {
    private final String thing;
    private final StepGraph graph;
    private final List<Step> writers = new ArrayList<>();
    private final List<V> values = new ArrayList<>();

    Timeline(String thing, V original, StepGraph graph) {
        this.thing = thing;
        this.graph = graph;
        values.add(original);
    }

    void write(Step writer, V value, Violations violations) {
        if (!writers.isEmpty()) {
            Step previous = writers.get(writers.size() - 1);
            if (!graph.precedes(previous, writer)) {
                violations.add(
                        writer.id(), thing, "one change at a time", "no order between this and " + previous.id());
            }
        }
        writers.add(writer);
        values.add(value);
    }

    /** Every value that the thing may hold while the step runs, earliest first. The step's own write is left out. */
    List<V> during(Step step) {
        int first = 0;
        while (first < writers.size() && graph.precedes(writers.get(first), step)) {
            first++;
        }
        int last = first;
        while (last < writers.size() && mayOverlap(step, writers.get(last))) {
            last++;
        }
        return values.subList(first, last + 1);
    }

    /** Returns the value after all the steps that this step depends on. */
    V before(Step step) {
        return during(step).get(0);
    }

    V atEnd() {
        return values.get(values.size() - 1);
    }

    private boolean mayOverlap(Step step, Step writer) {
        return !writer.id().equals(step.id()) && !graph.precedes(step, writer);
    }

    @Override
    public String toString() {
        return thing;
    }
}
