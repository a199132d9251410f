package dev.upshift.sandbox.memory;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.controller.ControllerState;
import dev.upshift.model.controller.Crd;
import dev.upshift.model.controller.Installation;
import dev.upshift.model.controller.MetricUse;
import dev.upshift.model.controller.NodeClass;
import dev.upshift.model.controller.NodePool;
import dev.upshift.model.controller.ReleaseHistory;
import dev.upshift.model.controller.RolePermissions;
import dev.upshift.model.kube.Image;
import dev.upshift.model.kube.Node;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The runtime form of {@link Installs}. */
final class ControllerStore {
    final List<Installation> installations;
    final List<MetricUse> metricUses;
    final List<String> openReservations;
    final Map<ObjectRef, ReleaseHistory> releases = new TreeMap<>();
    final Map<String, Crd> crds = new TreeMap<>();
    final Map<String, NodePool> pools = new TreeMap<>();
    final Map<String, NodeClass> classes = new TreeMap<>();
    final Map<String, RolePermissions> roles = new TreeMap<>();
    final Map<String, List<Image>> images;
    final List<Node> makes;

    @Nullable
    Instant allDriftedAt;

    ControllerStore(Installs installs) {
        ControllerState objects = installs.objects();
        installations = objects.installations();
        metricUses = objects.metricUses();
        openReservations = objects.openReservations();
        objects.releases().forEach(history -> releases.put(history.release(), history));
        objects.crds().forEach(crd -> crds.put(crd.name(), crd));
        objects.nodePools().forEach(pool -> pools.put(pool.name(), pool));
        objects.nodeClasses().forEach(nodeClass -> classes.put(nodeClass.name(), nodeClass));
        objects.roles().forEach(role -> roles.put(role.roleArn(), role));
        images = new TreeMap<>(installs.images());
        makes = new ArrayList<>(installs.makes());
        allDriftedAt = installs.allDriftedAt();
    }

    Installs save() {
        ControllerState objects = new ControllerState(
                installations,
                List.copyOf(releases.values()),
                List.copyOf(crds.values()),
                List.copyOf(pools.values()),
                List.copyOf(classes.values()),
                metricUses,
                List.copyOf(roles.values()),
                openReservations);
        return new Installs(objects, Map.copyOf(images), List.copyOf(makes), allDriftedAt);
    }

    ReleaseHistory history(ObjectRef release) {
        return releases.getOrDefault(release, new ReleaseHistory(release, List.of()));
    }
}
