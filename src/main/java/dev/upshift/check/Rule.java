package dev.upshift.check;

import dev.upshift.catalog.Explained;
import dev.upshift.model.Finding;
import dev.upshift.plan.Goal;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A check for one kind of problem. A rule implements only the methods for the moments at which it applies. */
public interface Rule extends Explained {
    /** The situations in which this rule is skipped. */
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

    /** Runs only in {@code check}: reports problems that a plan would fix itself, or that no step could cause. */
    default Stream<Finding> beforePlanning(CheckRequest outlook, Evidence evidence) {
        return Stream.empty();
    }

    /** At the end of a stage, and in {@code verify}. */
    default Stream<Finding> afterwards(List<Goal> goals, Evidence evidence) {
        return Stream.empty();
    }
}
