package dev.upshift.policy.scheduling;

import dev.upshift.catalog.Catalog;
import dev.upshift.model.DefaultAddon;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.PodSpec;
import dev.upshift.model.kube.VolumeClaim;
import dev.upshift.model.kube.Workload;
import java.util.List;

/** Determines what is lost when a pod is evicted, and whether a rollout can avoid the downtime. */
public final class Drains {

    private Drains() {}

    /** The pod's emptyDir volumes, less those that are known to hold nothing worth keeping. */
    public static List<String> dataVolumesOf(Pod pod, Catalog catalog) {
        return pod.spec().has(PodSpec.Mark.SAFE_TO_EVICT)
                        || DefaultAddon.COREDNS.workload().equals(pod.controller())
                ? List.of()
                : pod.spec().emptyDirs().stream()
                        .filter(volume -> !catalog.knownWorkloads().holdsNoData(pod, volume))
                        .toList();
    }

    /** Whether evicting the pod loses something permanently. kubectl drain also refuses that without a flag. */
    public static boolean isLoss(Pod pod, Catalog catalog) {
        return pod.controller() == null || !dataVolumesOf(pod, catalog).isEmpty();
    }

    /** As {@link #isLoss}, unless the user has accepted the loss by one of these names. */
    public static boolean isUnacceptedLoss(Pod pod, Catalog catalog, List<ObjectRef> accepted) {
        return isLoss(pod, catalog) && !accepted.contains(pod.controllerOrSelf()) && !accepted.contains(pod.workload());
    }

    /** Whether a restart starts a new pod beside an old one. An operator would undo the restart of its own Deployment. */
    public static boolean canSurge(Workload workload, Placement placement) {
        return workload.kind() == Workload.Kind.DEPLOYMENT
                && workload.rollout().style() == Workload.Style.ROLLING
                && !workload.rollout().paused()
                && workload.owner() != Owner.OPERATOR
                && placement
                                .claimsOf(workload.nextPod())
                                .filter(VolumeClaim::shared)
                                .count()
                        == workload.template().claims().size();
    }

    /**
     * Whether Upshift's drain moves its only pod by a rollout, not an eviction, given a rollout strategy that surges.
     */
    public static boolean needsSurge(Workload workload, Placement placement) {
        return workload.replicas().desired() == 1 && canSurge(workload, placement);
    }
}
