package dev.upshift.run.lock;

import dev.upshift.model.Finding;
import dev.upshift.plan.SavedPlan;
import dev.upshift.plan.StageId;
import dev.upshift.plan.StepId;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The plan that was last applied to a cluster, and its progress.
 *
 * @param passed the completed steps of unfinished stages that leave no trace on the cluster, such as hooks
 * @param begun whether it has changed anything
 * @param baseline where the health baseline is stored; it is kept until a plan is finished or abandoned
 * @param soak the soak that is in progress
 * @param undo the failed canary that is being undone
 */
public record PlanProgress(
        String digest,
        String title,
        List<StageId> stages,
        List<StageId> stagesDone,
        List<StepId> passed,
        boolean begun,
        @Nullable StoredBaseline baseline,
        @Nullable StartedSoak soak,
        @Nullable Undo undo) {
    /**
     * Until the undo has ended, every run continues it instead of the plan.
     * @param trial the first step of the canary
     * @param step the step that was running when it failed
     * @param damaged whether the applications were unhealthy, as opposed to a step that failed
     */
    public record Undo(StepId trial, StepId step, String cause, boolean damaged, List<Finding> evidence) {}

    /** No damage has been seen since the soak started. */
    public record StartedSoak(StepId step, Instant since) {}

    /** The Secret in {@code kube-system} with the baseline that was taken when a stage of a plan began. */
    public record StoredBaseline(String plan, StageId stage, String secret) {}

    static PlanProgress of(SavedPlan saved, boolean begun, @Nullable StoredBaseline baseline) {
        return new PlanProgress(
                saved.digest(),
                saved.plan().title(),
                saved.plan().stages(),
                List.of(),
                List.of(),
                begun,
                baseline,
                null,
                null);
    }

    public String id() {
        return SavedPlan.idOf(digest);
    }

    public boolean isFinished() {
        return stagesDone.containsAll(stages);
    }

    PlanProgress begin() {
        return new PlanProgress(digest, title, stages, stagesDone, passed, true, baseline, soak, undo);
    }

    PlanProgress with(StoredBaseline stored) {
        return new PlanProgress(digest, title, stages, stagesDone, passed, begun, stored, soak, undo);
    }

    PlanProgress withSoak(@Nullable StartedSoak started) {
        return new PlanProgress(digest, title, stages, stagesDone, passed, begun, baseline, started, undo);
    }

    PlanProgress withUndo(@Nullable Undo next) {
        return new PlanProgress(digest, title, stages, stagesDone, passed, begun, baseline, soak, next);
    }

    PlanProgress pass(StepId step) {
        List<StepId> more = Stream.concat(passed.stream(), Stream.of(step)).toList();
        return new PlanProgress(digest, title, stages, stagesDone, more, begun, baseline, soak, undo);
    }

    PlanProgress forget(List<StepId> steps) {
        List<StepId> fewer =
                passed.stream().filter(step -> !steps.contains(step)).toList();
        return new PlanProgress(digest, title, stages, stagesDone, fewer, begun, baseline, soak, undo);
    }

    /** Forgets the passed steps when the current stage changes. */
    PlanProgress withStagesDone(List<StageId> done) {
        StoredBaseline kept = done.containsAll(stages) ? null : baseline;
        return done.equals(stagesDone)
                ? this
                : new PlanProgress(
                        digest, title, stages, done, List.of(), begun, kept, /* soak= */ null, /* undo= */ null);
    }
}
