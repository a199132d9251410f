package dev.upshift.run;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.Problem;
import dev.upshift.model.UnreadableSource;
import dev.upshift.plan.StageId;
import dev.upshift.plan.StepId;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of running a plan on a simulated copy of a cluster. Times count from the start of the run.
 *
 * @param stop missing if the plan finished
 * @param impact missing without the fault {@code app-breaks}
 * @param blastRadius missing without that fault, and for a kind of plan that has no canaries
 * @param readyReplicas of all Deployments and StatefulSets together; each value is the lowest until the next
 */
public record Rehearsal(
        String plan,
        String title,
        boolean finishes,
        @Nullable Stop stop,
        List<String> faults,
        @Nullable Impact impact,
        @Nullable BlastRadius blastRadius,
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

    /**
     * How much harm the run does to an application that cannot run on new nodes.
     *
     * @param podsAffected the most of its pods that crashed at the same time
     * @param reducedService the total time, from the first crash to the end of the run, with fewer Ready pods than at the start
     * @param stillReduced the service is reduced when the run ends, and stays so until somebody acts
     */
    public record Impact(
            ObjectRef workload, int replicas, int podsAffected, Duration reducedService, boolean stillReduced) {}

    /**
     * The impact of the same fault with a canary and without one. One side is this plan, and the other is planned for the comparison.
     *
     * @param notCompared why the other side is missing, if it is
     */
    public record BlastRadius(
            boolean planHasCanary,
            @Nullable Side withCanary,
            @Nullable Side withoutCanary,
            @Nullable String notCompared) {}

    /** @param stop missing if that plan finished */
    public record Side(Impact impact, @Nullable Stop stop) {}

    public record StageTime(StageId stage, boolean done, Duration least, Duration modelled, Duration most) {}

    public record StepTime(StepId step, Duration start, Duration end, boolean done) {}

    /** The peak use of resources, in addition to what the managed node groups use now. */
    public record Peak(int instances, int vcpus, int addresses) {}

    /** A workload that had a ready replica, and then for a time had none. */
    public record Gap(ObjectRef workload, int times, Duration longest, Duration total, boolean recovered) {}

    public record Sample(Duration at, int ready) {}
}
