package dev.upshift.sandbox.memory;

import dev.upshift.model.kube.PlacementPatch;
import dev.upshift.model.kube.PodSpec;
import dev.upshift.model.kube.Workload;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A workload as it was last written. Its status is worked out from its pods.
 *
 * @param revision rises with each change of the template
 * @param crashes its pods start, and never turn Ready
 * @param avoidsFargate its pods stay on EC2 although a profile selects them
 */
record StoredWorkload(Workload workload, int revision, Instant changedAt, boolean crashes, boolean avoidsFargate) {

    static StoredWorkload of(Workload workload, Instant now) {
        return new StoredWorkload(workload, 0, now, false, false);
    }

    StoredWorkload revised(PodSpec template, int replicas, @Nullable String restartMark, Instant now) {
        Workload changed = new Workload(
                workload.kind(),
                workload.namespace(),
                workload.name(),
                workload.owner(),
                workload.selector(),
                workload.podLabels(),
                template,
                workload.rollout(),
                new Workload.Replicas(replicas, 0, 0),
                restartMark,
                workload.leftFargate());
        return new StoredWorkload(changed, revision + 1, now, crashes, avoidsFargate);
    }

    StoredWorkload scaled(int replicas) {
        return new StoredWorkload(
                withStatus(
                        new Workload.Replicas(replicas, 0, 0),
                        workload.rollout().state()),
                revision,
                changedAt,
                crashes,
                avoidsFargate);
    }

    StoredWorkload sited(PlacementPatch siting, Instant now) {
        PodSpec template = siting.applyTo(workload.template());
        Workload changed =
                with(template, workload.rollout(), workload.replicas(), MemoryWorkloads.recordAfter(siting, workload));
        return new StoredWorkload(changed, revision + 1, now, crashes, avoidsFargate && siting.platform() == null);
    }

    StoredWorkload paced(Workload.Pace pace) {
        Workload.Rollout own = workload.rollout();
        Workload.Rollout rollout =
                new Workload.Rollout(own.style(), pace.maxUnavailable(), pace.maxSurge(), own.paused(), own.state());
        return new StoredWorkload(
                with(workload.template(), rollout, workload.replicas(), workload.leftFargate()),
                revision,
                changedAt,
                crashes,
                avoidsFargate);
    }

    private Workload with(
            PodSpec template,
            Workload.Rollout rollout,
            Workload.Replicas replicas,
            @Nullable PlacementPatch leftFargate) {
        return new Workload(
                workload.kind(),
                workload.namespace(),
                workload.name(),
                workload.owner(),
                workload.selector(),
                workload.podLabels(),
                template,
                rollout,
                replicas,
                workload.restartMark(),
                leftFargate);
    }

    StoredWorkload crashing(boolean now) {
        return new StoredWorkload(workload, revision, changedAt, now, avoidsFargate);
    }

    Workload withStatus(Workload.Replicas replicas, Workload.RolloutState state) {
        Workload.Rollout rollout = workload.rollout();
        return with(
                workload.template(),
                new Workload.Rollout(
                        rollout.style(), rollout.maxUnavailable(), rollout.maxSurge(), rollout.paused(), state),
                replicas,
                workload.leftFargate());
    }

    boolean isCurrent(StoredPod pod) {
        return pod.revision() == revision;
    }
}
