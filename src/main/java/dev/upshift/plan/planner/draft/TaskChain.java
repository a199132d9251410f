package dev.upshift.plan.planner.draft;

import java.util.ArrayList;
import java.util.List;

/**
 * Tasks that change one thing, one after another.
 *
 * @param brackets the number of tasks at the start that make temporary changes, and of those at the end that undo them
 */
public record TaskChain(List<Task> tasks, int brackets) {
    public static TaskChain of(Task task) {
        return of(List.of(task));
    }

    public static TaskChain of(List<Task> tasks) {
        return new TaskChain(tasks, 0);
    }

    public TaskChain within(TemporaryChangeDraft change) {
        List<Task> all = new ArrayList<>(tasks);
        all.add(0, change.open());
        all.add(change.close());
        return new TaskChain(List.copyOf(all), brackets + 1);
    }

    public TaskChain catchingUp() {
        return new TaskChain(tasks.stream().map(Task::catchingUp).toList(), brackets);
    }

    public TaskChain under(String heading) {
        return new TaskChain(tasks.stream().map(task -> task.under(heading)).toList(), brackets);
    }
}
