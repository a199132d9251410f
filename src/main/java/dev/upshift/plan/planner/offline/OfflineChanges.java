package dev.upshift.plan.planner.offline;

import dev.upshift.catalog.Components;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.Words;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.ec2.InstanceType;
import dev.upshift.model.kube.Inventory;
import dev.upshift.model.kube.Workload;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.plan.Action;
import dev.upshift.plan.ControllerChange;
import dev.upshift.plan.OutageWebhooks;
import dev.upshift.plan.planner.draft.Draft;
import dev.upshift.plan.planner.draft.Estimates;
import dev.upshift.plan.planner.draft.IndexedNodes;
import dev.upshift.plan.planner.draft.Task;
import dev.upshift.plan.planner.draft.TemporaryChangeDraft;
import dev.upshift.plan.planner.karpenter.KarpenterPools;
import dev.upshift.plan.planner.node.NodeVersionChange;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/** The temporary changes of an offline upgrade, each with the values that undo it. */
record OfflineChanges(Draft draft) {
    private static final List<String> AUTOSCALERS = List.of(Components.CLUSTER_AUTOSCALER, Components.KARPENTER);

    List<TemporaryChangeDraft> heldAutoscalers() {
        return kubernetes().workloads().stream()
                .filter(workload -> workload.kind() != Workload.Kind.DAEMON_SET
                        && workload.replicas().desired() > 0)
                .filter(workload ->
                        AUTOSCALERS.stream().anyMatch(id -> draft.catalog().runs(id, workload.template())))
                .map(this::hold)
                .toList();
    }

    private TemporaryChangeDraft hold(Workload autoscaler) {
        ObjectRef ref = autoscaler.ref();
        Owner owner = draft.survey().ownerOf(autoscaler);
        if (owner != Owner.UPSHIFT) {
            draft.note(OfflineObstacles.ofAutoscaler(autoscaler, owner));
        }
        return new TemporaryChangeDraft(
                new Task(
                        "hold/" + ref.path(),
                        new Action.ScaleWorkload(ref, 0),
                        Estimates.PATCH,
                        "Stops the autoscaler, which would otherwise launch nodes for the pods that the"
                                + " drain leaves Pending."),
                new Task(
                        "resume/" + ref.path(),
                        new Action.ScaleWorkload(ref, autoscaler.replicas().desired()),
                        Estimates.PATCH,
                        "Starts the autoscaler again."));
    }

    /** NodePools are emptied while Karpenter still runs, because only Karpenter can terminate its instances. */
    List<TemporaryChangeDraft> emptiedPools(KarpenterPools pools) {
        return pools.all().stream()
                .map(pool -> new TemporaryChangeDraft(
                        new Task(
                                        "down/karpenter/" + pool.name(),
                                        ControllerChange.SetPoolEmpty.of(pool, true),
                                        Estimates.SCALE_DOWN,
                                        "No instance may run during an offline upgrade.")
                                .disrupting(
                                        "Terminates the NodePool's nodes and their pods, ignoring PodDisruptionBudgets."),
                        new Task(
                                "up/karpenter/" + pool.name(),
                                ControllerChange.SetPoolEmpty.of(pool, false),
                                Estimates.SCALE_UP,
                                pool.replicas() == null
                                        ? "Restores the NodePool's original limit. Karpenter launches"
                                                + " nodes for the Pending pods."
                                        : "Scales the static NodePool back to its replicas.")))
                .toList();
    }

    List<TemporaryChangeDraft> relaxedWebhooks() {
        return new OutageWebhooks(draft.survey().snapshot(), draft.catalog())
                .all().stream()
                        .map(webhook -> relax(webhook.intercepting(null)))
                        .toList();
    }

    private static TemporaryChangeDraft relax(Inventory.Webhook webhook) {
        ObjectRef configuration = webhook.configuration();
        String name = "/%s/%s/%s"
                .formatted(
                        configuration.kind().startsWith("Mutating") ? "mutating" : "validating",
                        configuration.name(),
                        webhook.name());
        return new TemporaryChangeDraft(
                new Task(
                                "relax" + name,
                                new Action.SetFailurePolicy(webhook, false),
                                Estimates.PATCH,
                                "Sets the webhook to fail open. With none of its pods running, it would"
                                        + " reject writes that the upgrade needs, or that the cluster needs to"
                                        + " start again.")
                        .disrupting("While the webhook does not answer, requests pass without it."),
                new Task(
                        "enforce" + name,
                        new Action.SetFailurePolicy(webhook, true),
                        Estimates.PATCH,
                        "Sets the webhook to fail closed again, once it responds."));
    }

    List<TemporaryChangeDraft> emptiedGroups() {
        Map<ObjectRef, String> zoneByClaim = new HashMap<>();
        kubernetes()
                .claims()
                .forEach(claim ->
                        Optional.ofNullable(claim.zone()).ifPresent(zone -> zoneByClaim.put(claim.ref(), zone)));
        return draft.survey().nodes().stream()
                .flatMap(nodes -> Stream.ofNullable(nodes.group()).map(group -> empty(group, nodes, zoneByClaim)))
                .toList();
    }

    private TemporaryChangeDraft empty(Nodegroup group, IndexedNodes nodes, Map<ObjectRef, String> zoneByClaim) {
        List<String> zones = nodes.pods().stream()
                .flatMap(pod -> pod.spec().claims().stream()
                        .map(claim -> ObjectRef.of("PersistentVolumeClaim", pod.namespace(), claim)))
                .flatMap(claim -> Stream.ofNullable(zoneByClaim.get(claim)))
                .distinct()
                .sorted()
                .toList();
        int growsUpTo = zones.isEmpty() ? 0 : draft.survey().zonesOf(group).size();
        String spread =
                zones.isEmpty() ? "" : " Waits for a node in " + Words.list(zones) + ", where its pods' volumes are.";
        String growth = growsUpTo > group.scaling().desired()
                ? " Auto Scaling picks the zones, so that can take up to " + Words.count(growsUpTo, "node")
                        + ", which are kept afterwards."
                : "";
        String losses = new NodeVersionChange(nodes, nodes.oldest(), draft.to(), "").losses();
        return new TemporaryChangeDraft(
                new Task(
                                "down/" + group.name(),
                                scale(group, 0),
                                Estimates.SCALE_DOWN,
                                "No instance may run during an offline upgrade.")
                        .disrupting(("Terminates %s and %s, ignoring PodDisruptionBudgets. EC2 may not have"
                                        + " the capacity to launch the instances again.%s")
                                .formatted(
                                        Words.count(nodes.size(), "node"),
                                        Words.count(nodes.pods().size(), "pod"),
                                        losses)),
                new Task(
                        "up/" + group.name(),
                        new Action.ScaleNodegroup(group.name(), group.scaling(), zones, growsUpTo),
                        Estimates.SCALE_UP,
                        "Restores the sizes that the node group had before the outage." + spread + growth));
    }

    /** Empty only in a draft that is blocked because the cluster has no managed node group. */
    List<TemporaryChangeDraft> testNode(KubeVersion version) {
        return testGroup().stream()
                .map(group -> new TemporaryChangeDraft(
                        new Task(
                                version + "/test-node/up",
                                scale(group, 1),
                                Estimates.SCALE_UP,
                                "Checks that a node joins at " + version
                                        + ", and gives add-on updates somewhere to run."),
                        new Task(
                                version + "/test-node/down",
                                scale(group, 0),
                                Estimates.SCALE_DOWN,
                                "Removes the test node.")))
                .toList();
    }

    List<TemporaryChangeDraft> testNodeType(KubeVersion version) {
        String type = draft.survey().options().testNodes().instanceType();
        return testGroup().filter(group -> type != null).stream()
                .flatMap(group -> Stream.ofNullable(group.launchTemplate())
                        .map(template -> new TemporaryChangeDraft(
                                new Task(
                                        version + "/test-node/set-type",
                                        new Action.SetInstanceType(group.name(), template, type),
                                        Estimates.roll(0, 1),
                                        "You asked for a test node of this type."),
                                new Task(
                                        version + "/test-node/restore-type",
                                        new Action.SetInstanceType(group.name(), template, null),
                                        Estimates.roll(0, 1),
                                        "Restores the node group's original launch template version."))))
                .toList();
    }

    /** Unless the user names one, prefers a node group that has no taints, is in use, and has small instances. */
    private Optional<Nodegroup> testGroup() {
        String named = draft.survey().options().testNodes().nodegroup();
        return draft.survey().groups().stream()
                .filter(group -> named == null || group.name().equals(named))
                .min(Comparator.comparing((Nodegroup group) -> !group.taints().isEmpty())
                        .thenComparing(group -> group.scaling().desired() == 0)
                        .thenComparingInt(group -> largest(group, InstanceType::gpus))
                        .thenComparingInt(group -> largest(group, InstanceType::vcpus)));
    }

    private int largest(Nodegroup group, ToIntFunction<InstanceType> measure) {
        List<String> names = draft.survey().instanceTypesOf(group);
        return draft.survey().snapshot().capacity().instanceTypes().stream()
                .filter(type -> names.contains(type.name()))
                .mapToInt(measure)
                .max()
                .orElse(0);
    }

    private static Action scale(Nodegroup group, int nodes) {
        return new Action.ScaleNodegroup(
                group.name(), new Nodegroup.Scaling(0, group.scaling().max(), nodes), List.of(), 0);
    }

    private Snapshot.Kubernetes kubernetes() {
        return draft.survey().snapshot().kubernetes();
    }
}
