package dev.upshift.plan.planner.draft;

import dev.upshift.plan.Action;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Tasks that change one thing, one after another.
 *
 * @param temporaryChanges the pairs among the tasks that make and undo a temporary change, outermost first
 */
public record TaskChain(List<Task> tasks, List<Span> temporaryChanges) {
    public static final TaskChain EMPTY = of(List.of());

    /** The heading of a task that runs before the control plane upgrade, and may run again after it. */
    public static final String CATCH_UP = "catch-up";

    /** Two positions in the list of tasks. */
    record Span(int open, int close) {
        Span movedBy(int places) {
            return new Span(open + places, close + places);
        }
    }

    public static TaskChain of(Task task) {
        return of(List.of(task));
    }

    public static TaskChain of(List<Task> tasks) {
        return new TaskChain(tasks, List.of());
    }

    public TaskChain within(TemporaryChangeDraft change) {
        TaskChain opening = new TaskChain(List.of(change.open()), List.of(new Span(0, tasks.size() + 1)));
        return opening.then(this).then(change.close());
    }

    public TaskChain then(Task next) {
        return then(of(next));
    }

    public TaskChain then(TaskChain next) {
        return new TaskChain(
                Stream.concat(tasks.stream(), next.tasks.stream()).toList(),
                Stream.concat(
                                temporaryChanges.stream(),
                                next.temporaryChanges.stream().map(span -> span.movedBy(tasks.size())))
                        .toList());
    }

    /** As {@link #then}, but a temporary change that the last task undoes stays in place until after the next tasks. */
    public TaskChain thenBeforeUndoing(TaskChain next) {
        int last = tasks.size() - 1;
        if (temporaryChanges.stream().noneMatch(span -> span.close() == last)) {
            return then(next);
        }
        List<Span> stretched = temporaryChanges.stream()
                .map(span -> span.close() == last ? new Span(span.open(), last + next.tasks.size()) : span)
                .toList();
        return new TaskChain(tasks.subList(0, last), stretched).then(next).then(tasks.get(last));
    }

    public boolean has(Class<? extends Action> type) {
        return tasks.stream().map(Task::action).anyMatch(type::isInstance);
    }

    public TaskChain under(String heading) {
        return new TaskChain(tasks.stream().map(task -> task.under(heading)).toList(), temporaryChanges);
    }

    /** The positions of the tasks that need the change: those between its ends that make or undo no change themselves. */
    IntStream bodyOf(Span change) {
        return IntStream.range(change.open() + 1, change.close())
                .filter(place ->
                        temporaryChanges.stream().noneMatch(other -> other.open() == place || other.close() == place));
    }
}
