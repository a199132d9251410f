package dev.upshift.check;

import dev.upshift.catalog.Explained;
import dev.upshift.model.Finding;
import dev.upshift.plan.Goal;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** One thing that can be wrong. A rule answers only for the moments at which it matters. */
public interface Rule extends Explained {
    /** Where it is not asked. */
    default Set<Situation> waivedIn() {
        return Set.of();
    }

    /** Its findings explain those of other rules, so they come first where only one is shown. */
    default boolean findsCauses() {
        return false;
    }

    default Stream<Finding> beforeHop(ControlPlaneMove hop, Evidence evidence) {
        return Stream.empty();
    }

    default Stream<Finding> beforeRoll(NodeReplacement roll, Evidence evidence) {
        return Stream.empty();
    }

    /** In {@code check} alone: what a plan would see to itself, and what no step could break. */
    default Stream<Finding> beforePlanning(CheckRequest outlook, Evidence evidence) {
        return Stream.empty();
    }

    /** At the end of a stage, and in {@code verify}. */
    default Stream<Finding> afterwards(List<Goal> goals, Evidence evidence) {
        return Stream.empty();
    }
}
