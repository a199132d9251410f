package dev.upshift.run.step.node;

import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import dev.upshift.catalog.Catalog;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.policy.scheduling.Drains;
import dev.upshift.policy.scheduling.OperatedPods;
import dev.upshift.port.PortException;
import dev.upshift.run.step.api.StepContext;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * An operator switches a primary over only to a replica on a schedulable node. EKS cordons all the old nodes of a group
 * and drains them in an order of its own, so it can wait at the primary's node until the update fails. Evicting one
 * replica, which the update would evict later anyway, gives the operator somewhere to go.
 */
final class Switchovers {
    private final StepContext context;
    private final String nodegroup;
    private final Set<ObjectRef> asked = new HashSet<>();
    private @Nullable Set<String> namespaces;

    Switchovers(StepContext context, String nodegroup) {
        this.context = context;
        this.nodegroup = nodegroup;
    }

    /** A replica on this group's nodes whose eviction a primary waits for. */
    Optional<Pod> replicaToEvict() {
        // The update goes on while the API server is away.
        return PortException.unless(PortException.Kind.UNAVAILABLE, this::find);
    }

    private Optional<Pod> find() {
        Catalog catalog = context.catalog();
        if (namespaces == null) {
            namespaces = context.live().pods().stream()
                    .filter(pod -> catalog.operators()
                            .of(pod)
                            .filter(operator -> operator.isPrimary(pod) && !operator.restartsOnCordon())
                            .isPresent())
                    .map(Pod::namespace)
                    .collect(toCollection(TreeSet::new));
        }
        if (namespaces.isEmpty()) {
            return Optional.empty();
        }
        List<Node> nodes =
                context.live().nodes().stream().filter(Node::cordoned).toList();
        Set<String> cordoned = nodes.stream().map(Node::name).collect(toSet());
        Set<String> leaving = nodes.stream()
                .filter(node -> node.isIn(nodegroup))
                .map(Node::name)
                .collect(toSet());
        List<Pod> pods = leaving.isEmpty()
                ? List.of()
                : namespaces.stream()
                        .flatMap(namespace -> context.live().podsIn(namespace).stream())
                        .toList();
        OperatedPods operated = new OperatedPods(catalog.operators(), pods);
        return pods.stream()
                .filter(pod -> pod.isActive() && leaving.contains(pod.node()))
                .flatMap(primary -> operated.replicaToMove(primary, cordoned).stream())
                .filter(replica -> leaving.contains(replica.node())
                        && !Drains.isLoss(replica, catalog)
                        && !asked.contains(replica.ref()))
                .findFirst();
    }

    /** Each replica is asked once. If that is refused or not permitted, the update is no worse off than without it. */
    void evict(Pod replica) {
        asked.add(replica.ref());
        try {
            context.change(
                    "Evicting the replica " + replica.ref().path() + ", so that its primary can be switched over.",
                    writers -> writers.kube().evict(List.of(replica.ref())));
        } catch (PortException e) {
            if (e.permission().isEmpty()) {
                throw e;
            }
            namespaces = Set.of();
        }
    }
}
