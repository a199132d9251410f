package dev.upshift.sandbox.fleet;

import static java.util.Objects.requireNonNull;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.controller.NodePool;
import dev.upshift.model.kube.Image;
import dev.upshift.model.kube.IntOrPercent;
import dev.upshift.model.kube.Label;
import dev.upshift.model.kube.LabelSelector;
import dev.upshift.model.kube.PodSpec;
import dev.upshift.model.kube.Resources;
import dev.upshift.model.kube.Toleration;
import dev.upshift.model.kube.Workload;
import java.util.List;
import java.util.Map;

/** Creates the objects that a sandbox makes up, in the state in which the API server first stores them. */
public final class NewObjects {

    private NewObjects() {}

    public static Workload.Rollout rollingUpdate(String maxUnavailable, String maxSurge) {
        return new Workload.Rollout(
                Workload.Style.ROLLING,
                IntOrPercent.parse(maxUnavailable),
                IntOrPercent.parse(maxSurge),
                false,
                Workload.RolloutState.PROGRESSING);
    }

    /** A workload that has no pods yet. */
    public static Workload workload(
            ObjectRef ref,
            Owner owner,
            LabelSelector selector,
            Map<String, String> podLabels,
            PodSpec template,
            Workload.Rollout rollout,
            int replicas) {
        Workload.Kind kind = Workload.Kind.of(ref).orElseThrow();
        String namespace = requireNonNull(ref.namespace());
        Workload.Replicas count = new Workload.Replicas(replicas, 0, 0);
        return new Workload(
                kind,
                namespace,
                ref.name(),
                owner,
                selector,
                podLabels,
                template,
                rollout,
                count,
                /* restartMark= */ null,
                /* leftFargate= */ null);
    }

    /** A pod template with one container, and no volumes, ports or placement rules. */
    public static PodSpec podSpec(
            Image image, Resources requests, List<Toleration> tolerations, long gracePeriodSeconds) {
        return new PodSpec(
                List.of(image),
                requests,
                List.of(),
                tolerations,
                List.of(),
                List.of(),
                List.of(),
                gracePeriodSeconds,
                List.of(),
                List.of(),
                List.of(),
                null);
    }

    /** A Ready NodePool without disruption budgets or limits. */
    public static NodePool nodePool(String name, String nodeClass, List<Label> asks) {
        return new NodePool(
                name,
                Owner.UPSHIFT,
                nodeClass,
                /* namesClassFully= */ true,
                /* ready= */ true,
                asks,
                List.of(),
                /* cpuLimit= */ null,
                /* terminationGracePeriod= */ null,
                /* replicas= */ null,
                List.of(),
                /* problem= */ null,
                List.of());
    }
}
