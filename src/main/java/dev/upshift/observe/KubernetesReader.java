package dev.upshift.observe;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Source;
import dev.upshift.model.kube.AddonInstall;
import dev.upshift.model.kube.DisruptionBudget;
import dev.upshift.model.kube.LoadBalancer;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.VolumeClaim;
import dev.upshift.model.kube.Workload;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.port.KubePort;
import dev.upshift.port.PortException;
import java.util.List;
import java.util.function.Supplier;

/** Reads the cluster's own objects. */
record KubernetesReader(KubePort kube, Reads reads) {
    static final Snapshot.Kubernetes NOTHING =
            new Snapshot.Kubernetes(null, List.of(), List.of(), List.of(), List.of(), List.of(), List.of(), List.of());

    private static final List<Source.Type> LISTS = List.of(
            Source.Type.NODES,
            Source.Type.PODS,
            Source.Type.WORKLOADS,
            Source.Type.BUDGETS,
            Source.Type.CLAIMS,
            Source.Type.LOAD_BALANCERS,
            Source.Type.DEFAULT_ADDONS);

    Snapshot.Kubernetes read() {
        KubeVersion serverVersion = null;
        try {
            serverVersion = kube.serverVersion();
        } catch (PortException e) {
            reads.failed(Source.of(Source.Type.SERVER_VERSION), e);
            if (e.kind() == PortException.Kind.UNAVAILABLE) {
                // The server is unreachable, so do not wait for every other read to time out too.
                LISTS.forEach(type -> reads.failed(Source.of(type), e));
                return NOTHING;
            }
        }
        Supplier<List<Node>> nodes = reads.start(Source.Type.NODES, kube::nodes);
        Supplier<List<Pod>> pods = reads.start(Source.Type.PODS, kube::pods);
        Supplier<List<Workload>> workloads = reads.start(Source.Type.WORKLOADS, kube::workloads);
        Supplier<List<DisruptionBudget>> budgets = reads.start(Source.Type.BUDGETS, kube::pdbs);
        Supplier<List<VolumeClaim>> claims = reads.start(Source.Type.CLAIMS, kube::claims);
        Supplier<List<LoadBalancer>> loadBalancers = reads.start(Source.Type.LOAD_BALANCERS, kube::loadBalancers);
        Supplier<List<AddonInstall>> installs = reads.start(
                Source.Type.DEFAULT_ADDONS,
                () -> reads.each(List.of(DefaultAddon.values()), addon -> kube.addonInstall(addon).stream()));
        return new Snapshot.Kubernetes(
                serverVersion,
                nodes.get(),
                pods.get(),
                workloads.get(),
                budgets.get(),
                claims.get(),
                loadBalancers.get(),
                installs.get());
    }
}
