package dev.upshift.run;

import dev.upshift.model.Finding;
import dev.upshift.plan.Step;
import dev.upshift.run.lock.PlanProgress;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What applying a plan would do now.
 *
 * @param stages those that this run would work on
 * @param steps those of them that are not done, in order
 * @param findings what their gates would find, as far as that can be told ahead
 * @param supersedes the unfinished plan that this one would replace
 */
public record Preview(
        String plan,
        List<String> stagesDone,
        List<String> stages,
        List<Step> steps,
        List<Finding> findings,
        @Nullable PlanProgress supersedes) {
    public Preview with(List<Finding> more) {
        return new Preview(
                plan,
                stagesDone,
                stages,
                steps,
                Stream.concat(more.stream(), findings.stream()).toList(),
                supersedes);
    }
}
