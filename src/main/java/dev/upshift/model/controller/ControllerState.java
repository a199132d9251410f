package dev.upshift.model.controller;

import dev.upshift.model.ObjectRef;
import java.util.List;
import java.util.Optional;

/**
 * What only upgrading controllers needs.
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
        List<RoleRights> roles,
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
}
