package dev.upshift.proof.monitor;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Version;
import dev.upshift.model.aws.AddonVersion;
import dev.upshift.model.aws.GroupDetail;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.port.EksPort;
import dev.upshift.port.PortException;
import dev.upshift.port.Ports;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** What is really so in a cluster, seen past throttling and a version that flips. */
public final class ActualCluster {
    private static final int TRIES = 3;

    private final Ports ports;

    public ActualCluster(Ports ports) {
        Interceptor retrying = call -> {
            for (int attempt = 1; ; attempt++) {
                try {
                    return call.proceed();
                } catch (PortException failure) {
                    if (failure.kind() != PortException.Kind.UNAVAILABLE || attempt == TRIES) {
                        throw failure;
                    }
                }
            }
        };
        this.ports = retrying.around(ports);
    }

    /** These retry throttled calls. */
    public Ports ports() {
        return ports;
    }

    public KubeVersion controlPlane() {
        return updates(UpdateSubject.CLUSTER).stream()
                .filter(update -> update.params().version() != null && update.state() == Update.State.SUCCESSFUL)
                .max(Comparator.comparing(Update::createdAt))
                .map(update -> requireNonNull(update.params().version()))
                .orElseGet(() -> ports.eks().cluster().version());
    }

    public List<Update> updates(UpdateSubject subject) {
        return ports.eks().updateIds(subject).stream()
                .map(id -> ports.eks().update(subject, id))
                .toList();
    }

    public boolean isUpdating(UpdateSubject subject) {
        return updates(subject).stream().anyMatch(Update::isRunning);
    }

    public List<Nodegroup> groups() {
        return ports.eks().nodegroupNames().stream().sorted().map(this::group).toList();
    }

    /** The names of the node groups with the tag of a canary. */
    public List<String> temporaryGroups() {
        EksPort eks = ports.eks();
        return eks.nodegroupNames().stream()
                .filter(name -> eks.groupDetail(name)
                        .filter(GroupDetail::hasTemporaryTag)
                        .isPresent())
                .toList();
    }

    public List<Nodegroup> usersGroups() {
        List<String> temporary = temporaryGroups();
        return groups().stream()
                .filter(group -> !temporary.contains(group.name()))
                .toList();
    }

    public Nodegroup group(String name) {
        return ports.eks().nodegroup(name).orElseThrow();
    }

    /** Every node's kubelet, and that of the nodes which each group with EKS's AMIs would launch. */
    public Map<String, KubeVersion> kubelets() {
        Map<String, KubeVersion> kubelets = new TreeMap<>();
        ports.kube().nodes().forEach(node -> kubelets.put("node " + node.name(), node.kubelet()));
        groups().stream()
                .filter(group -> !group.amiType().isCustom())
                .forEach(group -> kubelets.put("group " + group.name(), group.version()));
        return kubelets;
    }

    public List<KubeVersion> kubeletsUnder(ObjectRef workload) {
        Set<String> hosts = ports.kube().pods().stream()
                .filter(pod -> pod.isActive() && workload.equals(pod.controller()))
                .map(Pod::node)
                .collect(toSet());
        return ports.kube().nodes().stream()
                .filter(node -> hosts.contains(node.name()))
                .map(Node::kubelet)
                .toList();
    }

    /** EKS's word for a managed add-on, and the image's tag for a self-managed one. */
    public Map<String, Version> addons() {
        Map<String, Version> versions = new TreeMap<>();
        for (DefaultAddon addon : DefaultAddon.values()) {
            ports.kube()
                    .addonInstall(addon)
                    .flatMap(install -> install.image().version())
                    .ifPresent(version -> versions.put(addon.addonName(), version));
        }
        ports.eks()
                .addonNames()
                .forEach(name ->
                        versions.put(name, ports.eks().addon(name).orElseThrow().version()));
        return versions;
    }

    List<Version> buildsFor(String addon, KubeVersion... clusters) {
        return ports.eks().addonVersions(addon).stream()
                .filter(build -> build.clusterVersions().containsAll(List.of(clusters)))
                .map(AddonVersion::version)
                .toList();
    }
}
