package dev.upshift.run.step.offline;

import static java.util.stream.Collectors.toSet;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.Words;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.policy.scheduling.Placement;
import dev.upshift.run.step.api.Cordons;
import dev.upshift.run.step.api.Handler;
import dev.upshift.run.step.api.PodMessages;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import dev.upshift.run.step.api.WaitTimer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Drains all managed nodes at once. With all of them cordoned, no pod can be rescheduled, so no PodDisruptionBudget
 * could ever allow an eviction. The pods are therefore deleted instead of evicted.
 */
final class ClusterDrain implements Handler {
    private static final String SYSTEM = "kube-system";

    /** Past its grace period, a pod is held only by a finalizer or a dead kubelet, and the instance may go. */
    private static final Duration PAST_GRACE = Duration.ofMinutes(1);

    private final StepContext context;
    private final Predicate<Node> which;
    private final Map<ObjectRef, WaitTimer> whileEnding = new HashMap<>();

    ClusterDrain(StepContext context, Predicate<Node> which) {
        this.which = which;
        this.context = context;
    }

    /** Another node group's step may do this part a moment earlier. */
    @Override
    public StepState observe() {
        return StepState.rechecked(this::next);
    }

    private StepState next() {
        if (Cordons.add(context, nodes().toList()) instanceof StepState.ToDo cordon) {
            return cordon;
        }
        List<Pod> wave = nextWave();
        List<ObjectRef> active =
                wave.stream().filter(Pod::isActive).map(Pod::ref).toList();
        if (!active.isEmpty()) {
            return context.toDo(
                    "Deleting " + Words.some(active) + ".",
                    writers -> writers.kube().deletePods(active));
        }
        return wave.isEmpty()
                ? StepState.DONE
                : new StepState.Running("Waiting for pods to terminate: " + PodMessages.names(wave) + ".");
    }

    /**
     * DNS and storage go last, so that applications can shut down cleanly. Pods that tolerate a cordon are skipped,
     * because they would come back.
     */
    private List<Pod> nextWave() {
        Set<String> nodes = nodes().map(Node::name).collect(toSet());
        List<Pod> pods = context.live().pods().stream()
                .filter(pod -> pod.node() != null && nodes.contains(pod.node()))
                .filter(pod -> !pod.staysWithNode() && !Placement.toleratesCordon(pod.spec()))
                .filter(pod -> pod.isActive() || (pod.terminating() && !isOverdue(pod)))
                .toList();
        List<Pod> applications =
                pods.stream().filter(pod -> !pod.namespace().equals(SYSTEM)).toList();
        return applications.isEmpty() ? pods : applications;
    }

    private boolean isOverdue(Pod pod) {
        Duration limit = PAST_GRACE.plusSeconds(pod.spec().gracePeriodSeconds());
        return whileEnding
                .computeIfAbsent(pod.ref(), unused -> context.timer(limit))
                .hasRunOut();
    }

    private Stream<Node> nodes() {
        return context.live().nodes().stream().filter(node -> node.compute() == Compute.MANAGED && which.test(node));
    }
}
