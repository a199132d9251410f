package dev.upshift.policy.network;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.PodSpec;
import java.util.List;

/**
 * The pods on one node that need an address. Those on the host's network use the node's own.
 *
 * @param pooled those that are given one from the node's pool
 * @param branched those with security groups of their own, each of which gets a branch network interface
 */
record PodLoad(int pooled, int branched) {
    static PodLoad of(List<Pod> pods) {
        List<Pod> addressed = pods.stream()
                .filter(pod -> pod.isActive() && !isOnHostNetwork(pod))
                .toList();
        int branched = (int) addressed.stream()
                .filter(pod -> pod.spec().has(PodSpec.Mark.BRANCH_INTERFACE))
                .count();
        return new PodLoad(addressed.size() - branched, branched);
    }

    /** An old snapshot does not have the mark, but these two always run there. */
    private static boolean isOnHostNetwork(Pod pod) {
        return pod.spec().has(PodSpec.Mark.HOST_NETWORK)
                || DefaultAddon.VPC_CNI.workload().equals(pod.controller())
                || DefaultAddon.KUBE_PROXY.workload().equals(pod.controller());
    }

    PodLoad plus(PodLoad more) {
        return new PodLoad(pooled + more.pooled, branched + more.branched);
    }

    /** One node's share, rounded up. */
    PodLoad spreadOver(int nodes) {
        int among = Math.max(1, nodes);
        return new PodLoad((pooled + among - 1) / among, (branched + among - 1) / among);
    }
}
