package dev.upshift.run;

import dev.upshift.model.Finding;
import dev.upshift.plan.StageId;
import dev.upshift.plan.Step;
import dev.upshift.plan.StepId;
import dev.upshift.run.lock.PlanProgress;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The work that applying a plan would do now.
 *
 * @param stages the stages that this run would work on
 * @param steps the steps of those stages that are not done, in order
 * @param findings the findings of their gates, as far as they can be predicted
 * @param supersedes the unfinished plan that this one would replace
 * @param windows only if maintenance windows or freezes apply to the plan
 */
public record Preview(
        String plan,
        List<StageId> stagesDone,
        List<StageId> stages,
        List<Step> steps,
        List<Finding> findings,
        @Nullable PlanProgress supersedes,
        @Nullable Windows windows) {

    /**
     * What the maintenance windows and freezes would do to the run, judged by the estimates.
     *
     * @param nextWindow when that step could start
     */
    public record Windows(
            String message,
            @Nullable StepId pausesBefore,
            @Nullable Instant nextWindow) {
        static Windows withoutPause(String message) {
            return new Windows(message, null, null);
        }
    }

    public Preview with(List<Finding> more) {
        List<Finding> all = Stream.concat(more.stream(), findings.stream()).toList();
        return new Preview(plan, stagesDone, stages, steps, all, supersedes, windows);
    }
}
