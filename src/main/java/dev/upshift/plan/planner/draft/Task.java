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
        @Nullable String endsWayBack,
        Map<String, String> terraformVariables) {

    public Task(String name, Action action, Duration estimate, String why) {
        this(name, action, estimate, why, null, null, Map.of());
    }

    /** Returns a copy that Terraform carries out through these variables, if there are any. */
    public Task through(Map<String, String> variables) {
        String means = variables.isEmpty()
                ? ""
                : " Terraform makes the change through " + Words.list(new TreeSet<>(variables.keySet())) + ".";
        return new Task(name, action, estimate, why + means, disrupts, endsWayBack, variables);
    }

    public Task disrupting(@Nullable String effects) {
        return new Task(name, action, estimate, why, effects, endsWayBack, terraformVariables);
    }

    public Task endingWayBack(@Nullable String loss) {
        return new Task(name, action, estimate, why, disrupts, loss, terraformVariables);
    }

    /** Returns a copy whose name differs from that of the same task after the control plane upgrade. */
    public Task catchingUp() {
        return under("catch-up");
    }

    public Task under(String heading) {
        return new Task(heading + "/" + name, action, estimate, why, disrupts, endsWayBack, terraformVariables);
    }
}
