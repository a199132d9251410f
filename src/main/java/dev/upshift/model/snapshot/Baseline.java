package dev.upshift.model.snapshot;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.kube.LoadBalancer;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.kube.NodeSets;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.VolumeClaim;
import dev.upshift.model.kube.Workload;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The objects that were healthy before a change, for verification to compare with.
 *
 * @param healthy workloads, bound PVCs, and ready pods that no Deployment, StatefulSet, DaemonSet or Job controls
 *     (named by their controller, where they have one)
 * @param gpuNodes node sets whose nodes advertised GPUs
 */
public record Baseline(List<ObjectRef> healthy, List<NodeSet> gpuNodes, List<LoadBalancer> loadBalancers) {
    public static Baseline of(Snapshot.Kubernetes kubernetes) {
        Set<ObjectRef> healthy = new TreeSet<>();
        kubernetes.workloads().stream()
                .filter(Workload::isHealthy)
                .map(Workload::ref)
                .forEach(healthy::add);
        kubernetes.claims().stream()
                .filter(VolumeClaim::bound)
                .map(VolumeClaim::ref)
                .forEach(healthy::add);
        loosePods(kubernetes).forEach((owner, pods) -> {
            if (pods.stream().allMatch(Pod::ready)) {
                healthy.add(owner);
            }
        });
        List<NodeSet> gpuNodes = NodeSets.of(kubernetes.nodes(), kubernetes.pods()).entrySet().stream()
                .filter(set -> set.getValue().stream()
                        .allMatch(node -> node.allocatable().gpus() > 0))
                .map(Map.Entry::getKey)
                .toList();
        List<LoadBalancer> addressed = kubernetes.loadBalancers().stream()
                .filter(balancer -> !balancer.addresses().isEmpty())
                .toList();
        return new Baseline(List.copyOf(healthy), gpuNodes, addressed);
    }

    /** Also expects what was healthy at another time. Load balancer addresses are taken from this baseline only. */
    public Baseline plus(Baseline other) {
        return new Baseline(
                Stream.concat(healthy.stream(), other.healthy.stream())
                        .distinct()
                        .toList(),
                Stream.concat(gpuNodes.stream(), other.gpuNodes.stream())
                        .distinct()
                        .toList(),
                loadBalancers);
    }

    /** Long-running pods whose health no {@link Workload} reports, by their controller or themselves. */
    public static Map<ObjectRef, List<Pod>> loosePods(Snapshot.Kubernetes kubernetes) {
        return kubernetes.pods().stream()
                .filter(pod -> pod.isActive() && !pod.isControlledBy("Job") && !pod.isControlledBy("Node"))
                .filter(pod -> Workload.Kind.of(pod.controllerOrSelf()).isEmpty())
                .collect(Collectors.groupingBy(Pod::controllerOrSelf, TreeMap::new, Collectors.toList()));
    }
}
