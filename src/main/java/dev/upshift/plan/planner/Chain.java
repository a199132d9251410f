package dev.upshift.plan.planner;

import java.util.List;

/**
 * Tasks that change one thing, one after another.
 *
 * @param bracketed the first task makes a temporary change, and the last undoes it
 */
record Chain(List<Task> tasks, boolean bracketed) {
    static Chain of(Task task) {
        return of(List.of(task));
    }

    static Chain of(List<Task> tasks) {
        return new Chain(tasks, false);
    }

    static Chain bracket(Task open, Task body, Task close) {
        return new Chain(List.of(open, body, close), true);
    }

    Chain catchingUp() {
        return new Chain(tasks.stream().map(Task::catchingUp).toList(), bracketed);
    }
}
