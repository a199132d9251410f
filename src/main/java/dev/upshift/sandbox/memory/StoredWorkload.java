package dev.upshift.sandbox.memory;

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
                restartMark);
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

    StoredWorkload crashing(boolean now) {
        return new StoredWorkload(workload, revision, changedAt, now, avoidsFargate);
    }

    Workload withStatus(Workload.Replicas replicas, Workload.RolloutState state) {
        Workload.Rollout rollout = workload.rollout();
        return new Workload(
                workload.kind(),
                workload.namespace(),
                workload.name(),
                workload.owner(),
                workload.selector(),
                workload.podLabels(),
                workload.template(),
                new Workload.Rollout(
                        rollout.style(), rollout.maxUnavailable(), rollout.maxSurge(), rollout.paused(), state),
                replicas,
                workload.restartMark());
    }

    boolean isCurrent(StoredPod pod) {
        return pod.revision() == revision;
    }
}
