package dev.upshift.model.snapshot;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.Workload;
import java.util.List;

/**
 * How many of a workload's pods are Ready.
 *
 * @param excused how many may be missing for a reason that says nothing about the workload's health
 */
public record Availability(ObjectRef workload, int ready, int desired, int excused) {

    /** @param nodesNotReady a DaemonSet's pods on these nodes are not Ready either, as after a Spot interruption */
    public static Availability of(Workload workload, int nodesNotReady) {
        Workload.Replicas replicas = workload.replicas();
        Workload.Rollout rollout = workload.rollout();
        // Only more Ready pods than updated ones prove that a rolling update is still replacing old pods.
        boolean isRollingOut = rollout.style() == Workload.Style.ROLLING
                && !rollout.paused()
                && rollout.state() == Workload.RolloutState.PROGRESSING
                && replicas.ready() > replicas.updated();
        int excused = (isRollingOut ? rollout.maxUnavailable().roundedUp(replicas.desired()) : 0)
                + (workload.kind() == Workload.Kind.DAEMON_SET ? nodesNotReady : 0);
        return new Availability(workload.ref(), replicas.ready(), replicas.desired(), excused);
    }

    /** For the pods of a controller whose status Upshift does not read, such as an operator or an Argo Rollout. */
    public static Availability of(ObjectRef controller, List<Pod> pods) {
        return new Availability(
                controller, (int) pods.stream().filter(Pod::ready).count(), pods.size(), 0);
    }

    public static int countNotReady(List<Node> nodes) {
        return (int) nodes.stream().filter(node -> !node.ready()).count();
    }
}
