package dev.upshift.plan.planner.draft;

import dev.upshift.model.Words;
import dev.upshift.plan.Action;
import java.time.Duration;
import java.util.Map;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A step that has not been placed in a stage yet.
 *
 * @param name its id without the stage
 */
public record Task(
        String name,
        Action action,
        Duration estimate,
        String why,
        @Nullable String disrupts,
        @Nullable String irreversible,
        Map<String, String> terraformVariables) {

    /** Every step tells the reviewer why it is in the plan. */
    public interface Unexplained<T> {
        T because(String why);
    }

    public static Unexplained<Task> of(String name, Action action, Duration estimate) {
        return why -> new Task(name, action, estimate, why, null, null, Map.of());
    }

    /** Makes this task a temporary change, which takes as long to undo as to make. */
    public Unexplained<TemporaryChangeDraft> undoneBy(String undoName, Action undo) {
        return undoneBy(undoName, undo, estimate);
    }

    public Unexplained<TemporaryChangeDraft> undoneBy(String undoName, Action undo, Duration undoEstimate) {
        return reason ->
                new TemporaryChangeDraft(this, of(undoName, undo, undoEstimate).because(reason));
    }

    /** Returns a copy that Terraform carries out through these variables, if there are any. */
    public Task through(Map<String, String> variables) {
        String means = variables.isEmpty()
                ? ""
                : " Terraform makes the change through " + Words.list(new TreeSet<>(variables.keySet())) + "."
                        + (action instanceof Action.UpdateAddon
                                ? " If it would also replace nodes, Upshift calls the EKS API and only writes the variable."
                                : "");
        return new Task(name, action, estimate, why + means, disrupts, irreversible, variables);
    }

    public Task disrupting(@Nullable String effects) {
        return new Task(name, action, estimate, why, effects, irreversible, terraformVariables);
    }

    public Task irreversibly(@Nullable String loss) {
        return new Task(name, action, estimate, why, disrupts, loss, terraformVariables);
    }

    public Task under(String heading) {
        return new Task(heading + "/" + name, action, estimate, why, disrupts, irreversible, terraformVariables);
    }
}
