package dev.upshift.plan.planner.node;

import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.RuleId;
import dev.upshift.model.Words;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.plan.Consent;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.planner.draft.Draft;
import dev.upshift.policy.network.ExtraNodes;
import dev.upshift.policy.network.Headroom;
import dev.upshift.policy.network.SubnetRoom;
import dev.upshift.policy.scheduling.CanaryPlacement;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Works out what a node group's canary would exercise and cost, if it ran now. The run chooses its nodes in the same way. */
final class CanaryForecast {

    private final Draft draft;
    private final Nodegroup group;
    private final String source;
    private final CanaryPlacement placement;
    private final Map<String, Node> nodes = new TreeMap<>();
    private final List<Pod> pods;
    private final List<Pod> movable;

    CanaryForecast(Draft draft, Nodegroup group, List<Pod> all, List<ObjectRef> losses) {
        this.draft = draft;
        this.group = group;
        source = draft.steps().stream()
                .flatMap(step -> step.action() instanceof MigrationAction.CreateNodegroup creation
                                && creation.name().equals(group.name())
                        ? Stream.of(creation.like())
                        : Stream.empty())
                .findFirst()
                .orElse(group.name());
        placement = new CanaryPlacement(draft.index().placement(), draft.catalog(), losses);
        draft.snapshot().kubernetes().nodesOf(source).forEach(node -> nodes.put(node.name(), node));
        pods = all.stream()
                .filter(pod -> !draft.catalog().operators().runsToCompletion(pod))
                .toList();
        movable = pods.stream().filter(pod -> obstacleOf(pod).isEmpty()).toList();
    }

    /** The node group that has the nodes now. It is another one if the plan first replaces that. */
    String source() {
        return source;
    }

    List<Pod> movable() {
        return movable;
    }

    List<Finding> findings(ExtraNodes extra) {
        List<Node> candidates = nodes.values().stream()
                .filter(node -> node.ready() && !node.cordoned())
                .toList();
        Set<String> chosen = placement.choose(extra.canary(), candidates, List.of(), movable).stream()
                .map(Node::name)
                .collect(Collectors.toSet());
        List<Pod> moving =
                movable.stream().filter(pod -> chosen.contains(pod.node())).toList();
        return Stream.of(
                        unproven().stream(),
                        Stream.of(CanaryPlacement.Obstacle.values()).flatMap(obstacle -> staying(obstacle).stream()),
                        coverage(moving).stream(),
                        Stream.of(cost(extra, moving.size())))
                .flatMap(Function.identity())
                .toList();
    }

    private Optional<CanaryPlacement.Obstacle> obstacleOf(Pod pod) {
        return placement.obstacleOf(pod, Objects.requireNonNull(nodes.get(pod.node())));
    }

    private Optional<Finding> unproven() {
        if (movable.stream().map(Pod::workload).anyMatch(CanaryPlacement::isApplication)) {
            return Optional.empty();
        }
        return Optional.of(Finding.warning(RuleId.CANARY_UNPROVEN)
                .about(group.ref())
                .saying(
                        "No application pod can move to the canary of node group %s, so it shows only that the new nodes join the cluster and run the system's pods."
                                .formatted(group.name()),
                        "Let an application's pods move there, or test the new version on another cluster first."));
    }

    private Optional<Finding> staying(CanaryPlacement.Obstacle obstacle) {
        SortedSet<ObjectRef> stay =
                workloadsOf(pods.stream().filter(pod -> obstacleOf(pod).equals(Optional.of(obstacle))));
        if (stay.isEmpty()) {
            return Optional.empty();
        }
        String why = switch (obstacle) {
            case PINNED -> "they select their node group or their node by name";
            case NO_CONTROLLER -> "no controller would recreate them";
            case LOCAL_VOLUME -> "their volumes are on their nodes";
            case LOCAL_DATA -> "they would lose their emptyDir data";
        };
        String fix = switch (obstacle) {
            case PINNED -> "Select the nodes by one of the node group's own labels, which the canary has too.";
            case NO_CONTROLLER -> "Run them under a controller, such as a Deployment.";
            case LOCAL_VOLUME -> "Move the data to a network volume.";
            case LOCAL_DATA ->
                "The node group update deletes that data anyway. To let them move, plan with "
                        + stay.stream()
                                .map(workload -> new Consent(Consent.Kind.ALLOW_EVICTION, workload.path()).toString())
                                .collect(Collectors.joining(" "))
                        + ".";
        };
        return Optional.of(Finding.warning(RuleId.CANARY_PODS_STAY)
                .about(group.ref())
                .keyedBy(obstacle.name())
                .saying(
                        "These pods cannot move to the canary of node group %s, because %s: %s."
                                .formatted(group.name(), why, Words.some(stay)),
                        fix));
    }

    private Optional<Finding> coverage(List<Pod> moving) {
        SortedSet<ObjectRef> exercised = workloadsOf(moving.stream());
        if (exercised.isEmpty()) {
            return Optional.empty();
        }
        SortedSet<ObjectRef> untested = workloadsOf(pods.stream());
        int all = untested.size();
        untested.removeAll(exercised);
        String summary = "As the pods are placed now, the canary of node group %s would exercise %d of %s: %s."
                .formatted(group.name(), exercised.size(), Words.count(all, "workload"), Words.some(exercised));
        String fix = exercised.equals(workloadsOf(movable.stream()))
                ? "A larger canary would exercise no more workloads."
                : "To exercise more workloads, use a larger canary.";
        return Optional.of(Finding.info(RuleId.CANARY_COVERAGE)
                .about(group.ref())
                .saying(summary + (untested.isEmpty() ? "" : " Not exercised: " + Words.some(untested) + "."), fix));
    }

    private Finding cost(ExtraNodes extra, int moving) {
        Snapshot snapshot = draft.snapshot();
        int vcpus = snapshot.capacity().quotas().stream()
                .mapToInt(quota -> Headroom.vcpusPerNode(group, quota, snapshot))
                .max()
                .orElse(0);
        int addresses = SubnetRoom.replacing(source, group, snapshot).perNode();
        String instances = "The canary of node group %s adds %s, so up to %s at once, with %sabout %d IP addresses."
                .formatted(
                        group.name(),
                        Words.count(extra.canary(), "instance"),
                        extra.atPeak() == 1 ? "1 extra instance runs" : extra.atPeak() + " extra instances run",
                        vcpus == 0 ? "" : vcpus * extra.atPeak() + " vCPUs and ",
                        addresses * extra.atPeak());
        String often = extra.overlap()
                ? "twice (to the canary and back)"
                : "three times (to the canary, back, and in your own update)";
        String others = moving == pods.size() ? "" : ", and the others once";
        String moves = " In each update, %d of its %s would move %s%s."
                .formatted(moving, Words.count(pods.size(), "pod"), often, others);
        return Finding.info(RuleId.CANARY_COST)
                .about(group.ref())
                .saying(
                        instances + (moving == 0 ? "" : moves),
                        "A smaller canary needs less, and exercises fewer pods.");
    }

    private static SortedSet<ObjectRef> workloadsOf(Stream<Pod> pods) {
        return pods.map(Pod::workload).collect(Collectors.toCollection(TreeSet::new));
    }
}
