package dev.upshift.sandbox.memory;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Source;
import dev.upshift.model.aws.FargateProfile;
import dev.upshift.model.controller.ControllerState;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.DisruptionBudget;
import dev.upshift.model.kube.Inventory;
import dev.upshift.model.kube.LoadBalancer;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.VolumeClaim;
import dev.upshift.model.kube.Workload;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.port.LeasePort;
import dev.upshift.sandbox.fleet.AddonWorkload;
import dev.upshift.sandbox.fleet.Extras;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The saved state of an in-memory cluster.
 *
 * @param serial numbers the next pod or Fargate node
 * @param amiReleases by node, for the nodes that the sandbox launched for a managed node group
 */
public record FleetState(
        Server server,
        Fargate fargate,
        long serial,
        List<Node> nodes,
        List<StoredWorkload> workloads,
        List<StoredPod> pods,
        List<DisruptionBudget> budgets,
        List<VolumeClaim> claims,
        List<LoadBalancer> loadBalancers,
        List<AddonWorkload> addons,
        Inventory inventory,
        List<String> openWebhooks,
        LeasePort.@Nullable Lease lease,
        Map<String, String> backups,
        @Nullable Extras extras,
        @Nullable Installs installs,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, String> amiReleases) {

    /** Until {@code servesAt}, the API server is being replaced. */
    record Server(KubeVersion version, Instant servesAt) {}

    record Fargate(List<FargateProfile> profiles, KubeVersion kubelet) {}

    public static FleetState empty(KubeVersion version, Instant now, ControllerState controllers) {
        return new FleetState(
                new Server(version, now),
                new Fargate(List.of(), version),
                0,
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                Inventory.EMPTY,
                List.of(),
                null,
                Map.of(),
                null,
                Installs.of(controllers),
                Map.of());
    }

    /** The cluster as the snapshot saw it. Pods that were starting or stopping then go on to do so. */
    public static FleetState of(Snapshot snapshot, List<AddonWorkload> addons) {
        Snapshot.Kubernetes seen = snapshot.kubernetes();
        Instant now = snapshot.takenAt();
        KubeVersion version = snapshot.cluster().version();
        Fargate fargate = new Fargate(snapshot.eks().fargateProfiles(), version);
        Set<String> fargateNodes = seen.nodes().stream()
                .filter(node -> node.compute() == Compute.FARGATE)
                .map(Node::name)
                .collect(toSet());
        Map<ObjectRef, List<Pod>> placed = seen.pods().stream()
                .filter(pod -> pod.isActive() && pod.node() != null)
                .collect(groupingBy(Pod::controllerOrSelf));
        List<StoredWorkload> workloads = new ArrayList<>();
        for (Workload workload : seen.workloads()) {
            List<Pod> pods = placed.getOrDefault(workload.ref(), List.of());
            boolean crashes = !pods.isEmpty() && pods.stream().noneMatch(pod -> pod.ready() || isInMotion(pod));
            boolean onEc2 = !pods.isEmpty() && pods.stream().noneMatch(pod -> fargateNodes.contains(pod.node()));
            workloads.add(new StoredWorkload(workload, 0, now, crashes, onEc2, null));
        }
        return new FleetState(
                new Server(version, now),
                fargate,
                0,
                seen.nodes(),
                workloads,
                seen.pods().stream()
                        .map(pod -> new StoredPod(pod, 0, isInMotion(pod) ? now : null, isCrashing(pod) ? now : null))
                        .toList(),
                seen.budgets(),
                seen.claims(),
                seen.loadBalancers(),
                addons,
                inventoryOf(snapshot),
                List.of(),
                null,
                Map.of(),
                Extras.of(snapshot),
                Installs.of(snapshot.detailsOrUnknown().controllersOrNone()),
                Map.of());
    }

    /** What the snapshot could not read of it stays unknown in the copy. */
    private static Inventory inventoryOf(Snapshot snapshot) {
        Set<Source.Type> types = Stream.of(Inventory.Part.values())
                .map(part -> part.source().type())
                .collect(toSet());
        Inventory.Builder inventory = new Inventory.Builder();
        inventory.addAll(snapshot.inventory());
        snapshot.unread().stream()
                .filter(unread -> types.contains(unread.source().type()))
                .forEach(inventory::add);
        return inventory.build();
    }

    private static boolean isInMotion(Pod pod) {
        return pod.terminating()
                || "ContainerCreating".equals(pod.waitingReason())
                || "PodInitializing".equals(pod.waitingReason());
    }

    private static boolean isCrashing(Pod pod) {
        return pod.isActive() && StoredPod.CRASH_LOOP.equals(pod.waitingReason());
    }
}
