package dev.upshift.model.kube;

import dev.upshift.model.ObjectRef;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * @param controller the workload at the top: the Deployment, not its ReplicaSet. It has no {@code apiVersion}, so it
 *     equals {@link Workload#ref()}. A mirror pod's is its Node.
 * @param waitingReason why the pod is not running, such as {@code ContainerCreating}, {@code CrashLoopBackOff} or
 *     {@code Unschedulable}
 */
public record Pod(
        String namespace,
        String name,
        Map<String, String> labels,
        @Nullable ObjectRef controller,
        @Nullable String node,
        Phase phase,
        boolean ready,
        boolean terminating,
        @Nullable String waitingReason,
        PodSpec spec) {

    public enum Phase {
        PENDING,
        RUNNING,
        SUCCEEDED,
        FAILED,
        UNKNOWN
    }

    public ObjectRef ref() {
        return ObjectRef.of("Pod", namespace, name);
    }

    public ObjectRef controllerOrSelf() {
        return controller == null ? ref() : controller;
    }

    /** Neither finished nor on its way out. */
    public boolean isActive() {
        return !terminating && phase != Phase.SUCCEEDED && phase != Phase.FAILED;
    }

    /** On a node, and waiting for its images or volumes. */
    public boolean isStarting() {
        return isActive() && ("ContainerCreating".equals(waitingReason) || "PodInitializing".equals(waitingReason));
    }

    public boolean cannotPull() {
        return isActive() && ("ImagePullBackOff".equals(waitingReason) || "ErrImagePull".equals(waitingReason));
    }

    /** A DaemonSet's pod or a mirror pod, which no drain moves. */
    public boolean staysWithNode() {
        return isControlledBy("DaemonSet") || isControlledBy("Node");
    }

    public boolean isControlledBy(String kind) {
        return controller != null && controller.kind().equals(kind);
    }

    /** It takes up room on its node: running, starting or still ending. */
    public boolean isPresent() {
        return phase != Phase.SUCCEEDED && phase != Phase.FAILED;
    }

    public boolean isServing() {
        return ready && isActive();
    }

    public Pod with(Map<String, String> otherLabels, PodSpec otherSpec) {
        return new Pod(
                namespace, name, otherLabels, controller, node, phase, ready, terminating, waitingReason, otherSpec);
    }
}
