package dev.upshift.run;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.Problem;
import dev.upshift.model.UnreadableSource;
import dev.upshift.plan.StepId;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of running a plan on a simulated copy of a cluster. Times count from the start of the run.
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
    /** The point where a rehearsal stopped. {@code step} is missing if the run was refused before its first step. */
    public record Stop(@Nullable StepId step, Problem problem) {}

    public record StageTime(String stage, boolean done, Duration least, Duration modelled, Duration most) {}

    public record StepTime(StepId step, Duration start, Duration end, boolean done) {}

    /** The peak use of resources, in addition to what the managed node groups use now. */
    public record Peak(int instances, int vcpus, int addresses) {}

    /** A workload that had a ready replica, and then for a time had none. */
    public record Gap(ObjectRef workload, int times, Duration longest, Duration total, boolean recovered) {}

    public record Sample(Duration at, int ready) {}
}
