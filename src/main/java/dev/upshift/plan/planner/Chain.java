package dev.upshift.plan.planner;

import java.util.ArrayList;
import java.util.List;

/**
 * Tasks that change one thing, one after another.
 *
 * @param brackets so many of the first tasks make temporary changes, and so many of the last undo them
 */
record Chain(List<Task> tasks, int brackets) {
    static Chain of(Task task) {
        return of(List.of(task));
    }

    static Chain of(List<Task> tasks) {
        return new Chain(tasks, 0);
    }

    Chain within(Interlude change) {
        List<Task> all = new ArrayList<>(tasks);
        all.add(0, change.open());
        all.add(change.close());
        return new Chain(List.copyOf(all), brackets + 1);
    }

    Chain catchingUp() {
        return new Chain(tasks.stream().map(Task::catchingUp).toList(), brackets);
    }

    Chain under(String heading) {
        return new Chain(tasks.stream().map(task -> task.under(heading)).toList(), brackets);
    }
}
