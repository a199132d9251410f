package dev.upshift.run.lock;

import dev.upshift.plan.SavedPlan;
import dev.upshift.plan.StepId;
import java.util.List;
import java.util.stream.Stream;

/**
 * The plan that was last applied to a cluster, and its progress.
 *
 * @param passed the completed steps of unfinished stages that leave no trace on the cluster, such as hooks
 * @param begun whether it has changed anything
 */
public record PlanProgress(
        String digest, String title, List<String> stages, List<String> stagesDone, List<StepId> passed, boolean begun) {

    public static PlanProgress of(SavedPlan saved, boolean begun) {
        return new PlanProgress(
                saved.digest(), saved.plan().title(), saved.plan().stages(), List.of(), List.of(), begun);
    }

    public String id() {
        return SavedPlan.idOf(digest);
    }

    public boolean isFinished() {
        return stagesDone.containsAll(stages);
    }

    PlanProgress begin() {
        return new PlanProgress(digest, title, stages, stagesDone, passed, true);
    }

    PlanProgress pass(StepId step) {
        List<StepId> more = Stream.concat(passed.stream(), Stream.of(step)).toList();
        return new PlanProgress(digest, title, stages, stagesDone, more, begun);
    }

    PlanProgress forget(List<StepId> steps) {
        List<StepId> fewer =
                passed.stream().filter(step -> !steps.contains(step)).toList();
        return new PlanProgress(digest, title, stages, stagesDone, fewer, begun);
    }

    /** Forgets the passed steps when the current stage changes. */
    PlanProgress withStagesDone(List<String> done) {
        return done.equals(stagesDone) ? this : new PlanProgress(digest, title, stages, done, List.of(), begun);
    }
}
