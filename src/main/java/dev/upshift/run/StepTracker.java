package dev.upshift.run;

import dev.upshift.plan.Step;
import dev.upshift.plan.StepId;
import dev.upshift.run.step.api.StepState;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Tracks the unfinished steps, and the state in which each was last observed. */
final class StepTracker {
    private final Map<StepId, Step> open = new TreeMap<>();
    private final Map<StepId, StepState> states = new HashMap<>();
    private final Set<StepId> admitted = new HashSet<>();
    private final Set<StepId> seenRunning = new HashSet<>();

    /** Whatever these steps need that is not among them counts as done. */
    StepTracker(List<Step> steps) {
        steps.forEach(step -> open.put(step.id(), step));
    }

    boolean isClear() {
        return open.isEmpty();
    }

    /** Retries first, and otherwise in id order. */
    List<Step> ready() {
        return open.values().stream()
                .filter(step -> step.needs().stream().noneMatch(open::containsKey))
                .sorted(Comparator.comparing(step -> !isRetry(step)))
                .toList();
    }

    Optional<StepState> stateOf(Step step) {
        return Optional.ofNullable(states.get(step.id()));
    }

    void record(Step step, StepState state) {
        states.put(step.id(), state);
        if (state instanceof StepState.Done) {
            open.remove(step.id());
        } else if (state instanceof StepState.Running) {
            seenRunning.add(step.id());
        }
    }

    /** Makes a finished step unfinished again, and has a running step wait for it. */
    void reopen(Step finished, Step waiting) {
        open.put(finished.id(), finished);
        open.put(waiting.id(), waiting.needing(List.of(finished.id())));
        states.remove(finished.id());
        states.remove(waiting.id());
    }

    void admit(Step step) {
        admitted.add(step.id());
    }

    boolean isAdmitted(Step step) {
        return admitted.contains(step.id());
    }

    boolean isOpen(Step step) {
        return open.containsKey(step.id());
    }

    List<Step> openSteps() {
        return List.copyOf(open.values());
    }

    /** Whether its work has been seen in progress. A step is admitted earlier, when it may only have saved a backup. */
    boolean hasRun(Step step) {
        return seenRunning.contains(step.id());
    }

    /** Whether it has been seen in any state but that of waiting for its turn. */
    boolean hasBegun(Step step) {
        return states.containsKey(step.id()) && !isQueued(step);
    }

    /** Seen as still to do, and waiting for its turn. */
    boolean isQueued(Step step) {
        return states.get(step.id()) instanceof StepState.ToDo && !isAdmitted(step);
    }

    /**
     * The steps that count towards the limits. The next retry keeps its place while it waits at its gate, so that no
     * other node group is started beside one that is half updated.
     */
    List<Step> active() {
        Stream<Step> nextRetry = open.values().stream()
                .filter(step -> isRetry(step) && !isAdmitted(step))
                .limit(1);
        return Stream.concat(open.values().stream().filter(this::isAdmitted), nextRetry)
                .toList();
    }

    private boolean isRetry(Step step) {
        return states.get(step.id()) instanceof StepState.ToDo toDo && toDo.retry();
    }

    List<Step> inState(Class<? extends StepState> type) {
        return open.values().stream()
                .filter(step -> type.isInstance(states.get(step.id())))
                .toList();
    }
}
