package dev.upshift.sandbox.fleet;

import dev.upshift.model.kube.DisruptionBudget;
import dev.upshift.model.kube.LoadBalancer;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.VolumeClaim;
import dev.upshift.model.kube.Workload;
import java.util.List;

/** The Kubernetes objects that a cluster's users made. {@code pods} are the ones that no workload here controls. */
public record Contents(
        List<Workload> workloads,
        List<Pod> pods,
        List<DisruptionBudget> budgets,
        List<VolumeClaim> claims,
        List<LoadBalancer> loadBalancers,
        Extras extras) {}
