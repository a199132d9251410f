package dev.upshift.policy.addon;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Version;
import dev.upshift.model.kube.AddonInstall;
import dev.upshift.model.kube.Image;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.snapshot.Snapshot;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** After a failed update, EKS can report one version of kube-proxy while its pods run another. */
public final class RunningKubeProxy {
    private RunningKubeProxy() {}

    /** The newest version that a pod runs, or that the next pod would, if it is newer than this Kubernetes version. */
    public static Optional<Version> aheadOf(KubeVersion version, Snapshot.Kubernetes kubernetes) {
        return aheadOf(version, kubernetes.install(DefaultAddon.KUBE_PROXY), kubernetes.pods());
    }

    public static Optional<Version> aheadOf(KubeVersion version, Optional<AddonInstall> install, List<Pod> pods) {
        ObjectRef daemonSet = DefaultAddon.KUBE_PROXY.workload();
        // A sidecar's version says nothing about Kubernetes.
        String name = install.map(found -> found.image().shortName()).orElse(daemonSet.name());
        Stream<Image> running = pods.stream()
                .filter(pod -> pod.isActive() && daemonSet.equals(pod.controller()))
                .flatMap(pod -> pod.spec().images().stream())
                .filter(image -> image.shortName().equals(name));
        return Stream.concat(install.map(AddonInstall::image).stream(), running)
                .flatMap(image -> image.version().stream())
                .filter(found -> found.asKubeVersion().isAfter(version))
                .max(Comparator.naturalOrder());
    }
}
