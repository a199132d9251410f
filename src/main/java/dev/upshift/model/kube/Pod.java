package dev.upshift.model.kube;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * @param controller the workload at the top: the Deployment, not its ReplicaSet. It has no {@code apiVersion}, so it
 *     equals {@link Workload#ref()}. A mirror pod's is its Node.
 * @param waitingReason why the pod is not running, such as {@code ContainerCreating}, {@code CrashLoopBackOff} or
 *     {@code Unschedulable}
 * @param restarts the restart counts of all its containers, added up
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
        PodSpec spec,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) int restarts) {
    private static final Set<String> FAILURES = Set.of(
            "CrashLoopBackOff",
            "CreateContainerConfigError",
            "CreateContainerError",
            "InvalidImageName",
            "RunContainerError");

    /** The hash in the name of a ReplicaSet that a controller made, in Kubernetes's alphabet for generated names. */
    private static final Pattern TEMPLATE_HASH = Pattern.compile("-[bcdfghjklmnpqrstvwxz24-9]{6,10}$");

    public enum Phase {
        PENDING,
        RUNNING,
        SUCCEEDED,
        FAILED,
        UNKNOWN
    }

    /** A pod that has just been created, and has no node yet. */
    public static Pod pending(
            String namespace, String name, Map<String, String> labels, @Nullable ObjectRef controller, PodSpec spec) {
        return new Pod(namespace, name, labels, controller, null, Phase.PENDING, false, false, null, spec, 0);
    }

    public ObjectRef ref() {
        return ObjectKind.POD.named(namespace, name);
    }

    public ObjectRef controllerOrSelf() {
        return controller == null ? ref() : controller;
    }

    /**
     * The pod's workload, under the name that users know. Argo Rollouts makes ReplicaSets as a Deployment does, but
     * without the {@code pod-template-hash} label by which {@link #controller} is traced to a Deployment.
     */
    public ObjectRef workload() {
        if (controller == null || !controller.is(ObjectKind.REPLICA_SET)) {
            return controllerOrSelf();
        }
        String hash = labels.get("rollouts-pod-template-hash");
        String name = hash != null && controller.name().endsWith("-" + hash)
                ? controller.name().substring(0, controller.name().length() - hash.length() - 1)
                : TEMPLATE_HASH.matcher(controller.name()).replaceFirst("");
        return name.equals(controller.name()) ? controller : ObjectKind.ROLLOUT.named(namespace, name);
    }

    /** Neither finished nor terminating. */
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

    /** A container crashes or cannot be started. */
    public boolean isFailing() {
        return cannotPull() || (isActive() && waitingReason != null && FAILURES.contains(waitingReason));
    }

    /** A DaemonSet's pod or a mirror pod, which no drain moves. */
    public boolean staysWithNode() {
        return isControlledBy(ObjectKind.DAEMON_SET) || isControlledBy(ObjectKind.NODE);
    }

    public boolean isControlledBy(ObjectKind kind) {
        return controller != null && controller.is(kind);
    }

    /** It takes up room on its node: running, starting or still terminating. */
    public boolean isPresent() {
        return phase != Phase.SUCCEEDED && phase != Phase.FAILED;
    }

    public boolean isServing() {
        return ready && isActive();
    }

    public Pod with(Map<String, String> otherLabels, PodSpec otherSpec) {
        return new Pod(
                namespace,
                name,
                otherLabels,
                controller,
                node,
                phase,
                ready,
                terminating,
                waitingReason,
                otherSpec,
                restarts);
    }

    /** Whether it should be serving, and is not. */
    public boolean isUnready() {
        return isActive() && !ready;
    }
}
