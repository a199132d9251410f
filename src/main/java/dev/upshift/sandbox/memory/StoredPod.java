package dev.upshift.sandbox.memory;

import dev.upshift.model.aws.FargateProfile;
import dev.upshift.model.kube.Pod;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A pod, with the time of its next state change.
 *
 * @param revision of its workload's template
 * @param due when it has started or, if it is terminating, is gone; for a running pod, see {@link OperatorModel}
 * @param crashingSince the restarts since then are not yet in {@code pod}; see {@link #seenAt}
 */
record StoredPod(
        Pod pod,
        int revision,
        @Nullable Instant due,
        @Nullable Instant crashingSince) {
    static final String CRASH_LOOP = "CrashLoopBackOff";

    static StoredPod pending(Pod like, String name, int revision) {
        Map<String, String> labels = new TreeMap<>(like.labels());
        // Fargate put that label on the pod that this one is copied from.
        if (like.node() != null) {
            labels.remove(FargateProfile.POD_LABEL);
        }
        return atRest(Pod.pending(like.namespace(), name, labels, like.controller(), like.spec()), revision);
    }

    /** Sorts by namespace first. */
    String key() {
        return pod.namespace() + "/" + pod.name();
    }

    /** The address is derived from the pod's name. Nothing connects to it. */
    String address() {
        int number = key().hashCode();
        return "10.%d.%d.%d".formatted((number >> 16) & 0xFF, (number >> 8) & 0xFF, number & 0xFF);
    }

    StoredPod dueAt(@Nullable Instant time) {
        return new StoredPod(pod, revision, time, crashingSince);
    }

    StoredPod labelled(String key, String value) {
        Map<String, String> labels = new TreeMap<>(pod.labels());
        labels.put(key, value);
        return new StoredPod(pod.with(labels, pod.spec()), revision, due, crashingSince);
    }

    /** The pod as the API server shows it. Restarts are counted only when asked for, so that a crash loop needs no events. */
    Pod seenAt(Instant now) {
        return crashingSince == null
                ? pod
                : with(pod.node(), pod.phase(), pod.terminating(), pod.waitingReason(), restartsAt(now));
    }

    StoredPod unschedulable() {
        return atRest(
                with(/* node= */ null, Pod.Phase.PENDING, /* terminating= */ false, "Unschedulable", pod.restarts()),
                revision);
    }

    StoredPod placedOn(String node, Instant startedAt) {
        return new StoredPod(
                with(node, Pod.Phase.PENDING, false, "ContainerCreating", pod.restarts()), revision, startedAt, null);
    }

    StoredPod running(Instant now) {
        return atRest(
                with(pod.node(), Pod.Phase.RUNNING, /* terminating= */ false, /* waiting= */ null, restartsAt(now)),
                revision);
    }

    StoredPod crashing(Instant now) {
        return new StoredPod(
                with(pod.node(), Pod.Phase.RUNNING, false, CRASH_LOOP, pod.restarts()),
                revision,
                null,
                crashingSince == null ? now : crashingSince);
    }

    StoredPod terminating(Instant now, Instant goneAt) {
        return new StoredPod(
                with(pod.node(), pod.phase(), /* terminating= */ true, /* waiting= */ null, restartsAt(now)),
                revision,
                goneAt,
                null);
    }

    private int restartsAt(Instant now) {
        return pod.restarts()
                + (crashingSince == null ? 0 : Containers.restartsAfter(Duration.between(crashingSince, now)));
    }

    private Pod with(
            @Nullable String node, Pod.Phase phase, boolean terminating, @Nullable String waiting, int restarts) {
        boolean ready = phase == Pod.Phase.RUNNING && waiting == null && !terminating;
        return new Pod(
                pod.namespace(),
                pod.name(),
                pod.labels(),
                pod.controller(),
                node,
                phase,
                ready,
                terminating,
                waiting,
                pod.spec(),
                restarts);
    }

    /** A pod that is not crashing, and for which nothing is due. */
    static StoredPod atRest(Pod pod, int revision) {
        return new StoredPod(pod, revision, null, null);
    }
}
