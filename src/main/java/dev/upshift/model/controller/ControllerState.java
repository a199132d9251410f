package dev.upshift.model.controller;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.kube.NodeSet;
import java.util.List;
import java.util.Optional;

/**
 * The part of a snapshot that describes controllers, their Helm releases and Karpenter's objects.
 *
 * @param crds those of the controllers, and of the Gateway API
 * @param openReservations the ids of the Region's open capacity reservations
 */
public record ControllerState(
        List<Installation> installations,
        List<ReleaseHistory> releases,
        List<Crd> crds,
        List<NodePool> nodePools,
        List<NodeClass> nodeClasses,
        List<MetricUse> metricUses,
        List<RolePermissions> roles,
        List<String> openReservations) {
    public static final ControllerState NONE =
            new ControllerState(List.of(), List.of(), List.of(), List.of(), List.of(), List.of(), List.of(), List.of());

    public Optional<Installation> installationOf(ObjectRef workload) {
        return installations.stream()
                .filter(installation -> installation.workload().equals(workload))
                .findFirst();
    }

    public Optional<ReleaseHistory> release(ObjectRef ref) {
        return releases.stream()
                .filter(history -> history.release().equals(ref))
                .findFirst();
    }

    public Optional<NodeClass> classOf(NodePool pool) {
        return nodeClasses.stream()
                .filter(nodeClass -> nodeClass.name().equals(pool.nodeClass()))
                .findFirst();
    }

    public Optional<NodePool> poolOf(NodeSet nodes) {
        return nodePools.stream()
                .filter(pool -> nodes.equals(NodeSet.karpenterPool(pool.name())))
                .findFirst();
    }

    /** With nothing but Karpenter's own objects. */
    public static ControllerState of(List<NodePool> pools, List<NodeClass> classes) {
        return new ControllerState(List.of(), List.of(), List.of(), pools, classes, List.of(), List.of(), List.of());
    }
}
