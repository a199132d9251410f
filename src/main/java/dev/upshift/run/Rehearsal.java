package dev.upshift.run;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.Problem;
import dev.upshift.model.UnreadableSource;
import dev.upshift.plan.StepId;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What happened to a copy of a cluster under a plan. Times count from the start of the run.
 *
 * @param stop missing if the plan finished
 * @param readyReplicas of all Deployments and StatefulSets together; each value is the lowest until the next
 */
public record Rehearsal(
        String plan,
        String title,
        boolean finishes,
        @Nullable Stop stop,
        List<String> faults,
        Duration took,
        List<StageTime> stages,
        List<StepTime> steps,
        Peak peak,
        List<Gap> outages,
        List<Sample> readyReplicas,
        List<String> assumptions,
        List<String> notModelled,
        List<UnreadableSource> unread) {
    /** {@code step} is missing if the run was refused before any. The problem's findings name the culprit. */
    public record Stop(@Nullable StepId step, Problem problem) {}

    public record StageTime(String stage, boolean done, Duration least, Duration modelled, Duration most) {}

    public record StepTime(StepId step, Duration start, Duration end, boolean done) {}

    /** Beyond what the managed groups have now. */
    public record Peak(int instances, int vcpus, int addresses) {}

    /** A workload that had a ready replica, and then for a time had none. */
    public record Gap(ObjectRef workload, int times, Duration longest, Duration total, boolean recovered) {}

    public record Sample(Duration at, int ready) {}
}
