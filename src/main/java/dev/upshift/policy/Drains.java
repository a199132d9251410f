package dev.upshift.policy;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.PodSpec;
import dev.upshift.model.kube.VolumeClaim;
import dev.upshift.model.kube.Workload;
import java.util.List;
import java.util.regex.Pattern;

/** What moving a pod costs, and how that can be avoided. */
public final class Drains {
    /** Scratch space of EKS's own add-ons and of injected proxies. */
    private static final Pattern SCRATCH =
            Pattern.compile("(istio|linkerd)-.*|(workload|credential)-(socket|certs)|socket-dir|plugin-dir");

    private Drains() {}

    /** The pod's emptyDir volumes, less those that are known to hold nothing worth keeping. */
    public static List<String> dataVolumesOf(Pod pod) {
        return pod.spec().has(PodSpec.Mark.SAFE_TO_EVICT)
                        || DefaultAddon.COREDNS.workload().equals(pod.controller())
                ? List.of()
                : pod.spec().emptyDirs().stream()
                        .filter(volume -> !SCRATCH.matcher(volume).matches())
                        .toList();
    }

    /** Whether evicting the pod ends something for good, which kubectl's drain too would refuse unasked. */
    public static boolean isLoss(Pod pod) {
        return pod.controller() == null || !dataVolumesOf(pod).isEmpty();
    }

    /** Whether a new pod can run beside an old one. */
    public static boolean canSurge(Workload workload, Placement placement) {
        return workload.kind() == Workload.Kind.DEPLOYMENT
                && workload.rollout().style() == Workload.Style.ROLLING
                && !workload.rollout().paused()
                && placement
                                .claimsOf(workload.nextPod())
                                .filter(VolumeClaim::shared)
                                .count()
                        == workload.template().claims().size();
    }

    /** Whether Upshift's drain moves its only pod by a rollout, and not by an eviction, given a pace that surges. */
    public static boolean needsSurge(Workload workload, Placement placement) {
        return workload.replicas().desired() == 1 && canSurge(workload, placement);
    }
}
