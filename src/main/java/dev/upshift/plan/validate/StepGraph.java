package dev.upshift.plan.validate;

import dev.upshift.plan.Step;
import dev.upshift.plan.StepId;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** The dependency graph of a plan's steps. It tells whether one step always finishes before another starts. */
final class StepGraph {
    private final List<Step> steps;
    private final Map<StepId, Integer> positions = new HashMap<>();
    private final List<BitSet> ancestors = new ArrayList<>();

    /** A step may need only steps listed before it, which rules out cycles. */
    StepGraph(List<Step> steps, Violations violations) {
        this.steps = steps;
        for (int position = 0; position < steps.size(); position++) {
            StepId id = steps.get(position).id();
            if (positions.putIfAbsent(id, position) != null) {
                violations.add(id, "the id " + id, "one step", "several");
            }
        }
        for (Step step : steps) {
            ancestors.add(ancestorsOf(step, violations));
        }
    }

    private BitSet ancestorsOf(Step step, Violations violations) {
        BitSet found = new BitSet();
        for (StepId need : step.needs()) {
            Integer position = positions.get(need);
            if (position == null) {
                violations.add(step.id(), "the dependency " + need, "a step of this plan", "none with that id");
            } else if (position >= ancestors.size()) {
                violations.add(
                        step.id(), "the dependency " + need, "an earlier step", "a cycle or a step out of order");
            } else {
                found.set(position);
                found.or(ancestors.get(position));
            }
        }
        return found;
    }

    Optional<Step> step(StepId id) {
        return Optional.ofNullable(positions.get(id)).map(steps::get);
    }

    boolean precedes(Step earlier, Step later) {
        return ancestors.get(position(later)).get(position(earlier));
    }

    private int position(Step step) {
        return Objects.requireNonNull(positions.get(step.id()));
    }
}
