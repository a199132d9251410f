package dev.upshift.sandbox.memory;

import dev.upshift.model.aws.FargateProfile;
import dev.upshift.model.kube.Pod;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A pod, with the time of its next state change.
 *
 * @param revision of its workload's template
 * @param due when it has started or, if it is terminating, is gone; for a running pod, see {@link OperatorModel}
 */
record StoredPod(Pod pod, int revision, @Nullable Instant due) {

    static StoredPod pending(Pod like, String name, int revision) {
        Map<String, String> labels = new TreeMap<>(like.labels());
        // Fargate put that label on the pod that this one is copied from.
        if (like.node() != null) {
            labels.remove(FargateProfile.POD_LABEL);
        }
        return new StoredPod(
                new Pod(
                        like.namespace(),
                        name,
                        labels,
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

    /** The address is derived from the pod's name. Nothing connects to it. */
    String address() {
        int number = key().hashCode();
        return "10.%d.%d.%d".formatted((number >> 16) & 0xFF, (number >> 8) & 0xFF, number & 0xFF);
    }

    StoredPod dueAt(@Nullable Instant time) {
        return new StoredPod(pod, revision, time);
    }

    StoredPod onProfile(String profile) {
        return labelled(FargateProfile.POD_LABEL, profile);
    }

    StoredPod labelled(String key, String value) {
        Map<String, String> labels = new TreeMap<>(pod.labels());
        labels.put(key, value);
        return new StoredPod(pod.with(labels, pod.spec()), revision, due);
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
