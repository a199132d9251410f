package dev.upshift.sandbox.memory;

import dev.upshift.model.kube.PlacementPatch;
import dev.upshift.model.kube.PodSpec;
import dev.upshift.model.kube.Workload;
import dev.upshift.sandbox.spec.WorkingNodes;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A workload as it was last written. Its status is worked out from its pods.
 *
 * @param revision rises with each change of the template
 * @param crashes its pods start, and never turn Ready
 * @param avoidsFargate its pods stay on EC2 although a profile selects them
 * @param worksOn missing if its pods work on every node
 */
record StoredWorkload(
        Workload workload,
        int revision,
        Instant changedAt,
        boolean crashes,
        boolean avoidsFargate,
        @Nullable WorkingNodes worksOn) {

    static StoredWorkload of(Workload workload, Instant now) {
        return new StoredWorkload(workload, 0, now, false, false, null);
    }

    StoredWorkload revised(PodSpec template, int replicas, @Nullable String restartMark, Instant now) {
        Workload changed = workload.withTemplate(template, restartMark, workload.leftFargate())
                .withRollout(workload.rollout(), new Workload.Replicas(replicas, 0, 0));
        return new StoredWorkload(changed, revision + 1, now, crashes, avoidsFargate, worksOn);
    }

    StoredWorkload scaled(int replicas) {
        return unrevised(workload.withRollout(workload.rollout(), new Workload.Replicas(replicas, 0, 0)));
    }

    /** For a change outside the template, which replaces no pod. */
    private StoredWorkload unrevised(Workload changed) {
        return new StoredWorkload(changed, revision, changedAt, crashes, avoidsFargate, worksOn);
    }

    StoredWorkload withPlacement(PlacementPatch placement, Instant now) {
        PodSpec template = placement.applyTo(workload.template());
        Workload changed = workload.withTemplate(
                template, workload.restartMark(), MemoryKubeWriter.recordAfter(placement, workload));
        return new StoredWorkload(
                changed, revision + 1, now, crashes, avoidsFargate && placement.platform() == null, worksOn);
    }

    StoredWorkload withRolloutStrategy(Workload.Pace pace) {
        return unrevised(workload.withRollout(workload.rollout().withPace(pace), workload.replicas()));
    }

    StoredWorkload crashing(boolean now) {
        return new StoredWorkload(workload, revision, changedAt, now, avoidsFargate, worksOn);
    }

    StoredWorkload workingOn(@Nullable WorkingNodes nodes) {
        return new StoredWorkload(workload, revision, changedAt, crashes, avoidsFargate, nodes);
    }

    Workload withStatus(Workload.Replicas replicas, Workload.RolloutState state) {
        return workload.withRollout(workload.rollout().withState(state), replicas);
    }

    boolean isCurrent(StoredPod pod) {
        return pod.revision() == revision;
    }
}
