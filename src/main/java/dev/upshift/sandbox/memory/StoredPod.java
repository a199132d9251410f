package dev.upshift.sandbox.memory;

import dev.upshift.model.kube.Pod;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A pod with what the cluster knows about its future.
 *
 * @param revision of its workload's template
 * @param due when it has started or, if it is terminating, is gone
 */
record StoredPod(Pod pod, int revision, @Nullable Instant due) {

    static StoredPod pending(Pod like, String name, int revision) {
        return new StoredPod(
                new Pod(
                        like.namespace(),
                        name,
                        like.labels(),
                        like.controller(),
                        null,
                        Pod.Phase.PENDING,
                        false,
                        false,
                        null,
                        like.spec()),
                revision,
                null);
    }

    /** Sorts by namespace first. */
    String key() {
        return pod.namespace() + "/" + pod.name();
    }

    StoredPod unschedulable() {
        return with(null, Pod.Phase.PENDING, "Unschedulable", null);
    }

    StoredPod placedOn(String node, Instant startedAt) {
        return with(node, Pod.Phase.PENDING, "ContainerCreating", startedAt);
    }

    StoredPod running() {
        return with(pod.node(), Pod.Phase.RUNNING, null, null);
    }

    StoredPod crashing() {
        return with(pod.node(), Pod.Phase.RUNNING, "CrashLoopBackOff", null);
    }

    StoredPod terminating(Instant goneAt) {
        return new StoredPod(
                new Pod(
                        pod.namespace(),
                        pod.name(),
                        pod.labels(),
                        pod.controller(),
                        pod.node(),
                        pod.phase(),
                        false,
                        true,
                        null,
                        pod.spec()),
                revision,
                goneAt);
    }

    private StoredPod with(@Nullable String node, Pod.Phase phase, @Nullable String waiting, @Nullable Instant next) {
        boolean ready = phase == Pod.Phase.RUNNING && waiting == null;
        return new StoredPod(
                new Pod(
                        pod.namespace(),
                        pod.name(),
                        pod.labels(),
                        pod.controller(),
                        node,
                        phase,
                        ready,
                        false,
                        waiting,
                        pod.spec()),
                revision,
                next);
    }
}
