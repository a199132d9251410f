package dev.upshift.plan.planner.offline;

import dev.upshift.catalog.Components;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.Words;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.ec2.InstanceType;
import dev.upshift.model.controller.NodePool;
import dev.upshift.model.kube.Inventory;
import dev.upshift.model.kube.Workload;
import dev.upshift.plan.Action;
import dev.upshift.plan.ControllerChange;
import dev.upshift.plan.OutageWebhooks;
import dev.upshift.plan.planner.draft.Draft;
import dev.upshift.plan.planner.draft.Estimates;
import dev.upshift.plan.planner.draft.IndexedNodes;
import dev.upshift.plan.planner.draft.Task;
import dev.upshift.plan.planner.draft.TemporaryChangeDraft;
import dev.upshift.plan.planner.karpenter.KarpenterPools;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The temporary changes of an offline upgrade, each with the values that undo it. */
record OfflineChanges(Draft draft) {
    private static final List<String> AUTOSCALERS = List.of(Components.CLUSTER_AUTOSCALER, Components.KARPENTER);

    List<TemporaryChangeDraft> heldAutoscalers() {
        return draft.snapshot().kubernetes().workloads().stream()
                .filter(workload -> workload.kind() != Workload.Kind.DAEMON_SET
                        && workload.replicas().desired() > 0)
                .filter(workload ->
                        AUTOSCALERS.stream().anyMatch(id -> draft.catalog().runs(id, workload.template())))
                .map(this::hold)
                .toList();
    }

    private TemporaryChangeDraft hold(Workload autoscaler) {
        ObjectRef ref = autoscaler.ref();
        Owner owner = draft.index().ownerOf(autoscaler);
        if (owner != Owner.UPSHIFT) {
            draft.note(OfflineObstacles.ofAutoscaler(autoscaler, owner));
        }
        return Task.of("hold/" + ref.path(), new Action.ScaleWorkload(ref, 0), Estimates.PATCH)
                .because("Stops the autoscaler, which would otherwise launch nodes for the pods that the"
                        + " drain leaves Pending.")
                .undoneBy(
                        "resume/" + ref.path(),
                        new Action.ScaleWorkload(ref, autoscaler.replicas().desired()))
                .because("Starts the autoscaler again.");
    }

    /** NodePools are emptied while Karpenter still runs, because only Karpenter can terminate its instances. */
    List<TemporaryChangeDraft> emptiedPools(KarpenterPools pools) {
        return pools.all().stream().map(OfflineChanges::emptyPool).toList();
    }

    private static TemporaryChangeDraft emptyPool(NodePool pool) {
        Action down = ControllerChange.SetPoolEmpty.of(pool, true);
        Action up = ControllerChange.SetPoolEmpty.of(pool, false);
        String whyUp = pool.replicas() == null
                ? "Restores the NodePool's original limit. Karpenter launches nodes for the Pending pods."
                : "Scales the static NodePool back to its replicas.";
        return Task.of("down/karpenter/" + pool.name(), down, Estimates.SCALE_DOWN)
                .because("No instance may run during an offline upgrade.")
                .disrupting("Terminates the NodePool's nodes and their pods, ignoring PodDisruptionBudgets.")
                .undoneBy("up/karpenter/" + pool.name(), up, Estimates.SCALE_UP)
                .because(whyUp);
    }

    List<TemporaryChangeDraft> relaxedWebhooks() {
        return new OutageWebhooks(draft.snapshot(), draft.catalog())
                .all().stream()
                        .map(webhook -> relax(webhook.intercepting(null)))
                        .toList();
    }

    private static TemporaryChangeDraft relax(Inventory.Webhook webhook) {
        ObjectRef configuration = webhook.configuration();
        String kind = configuration.kind().startsWith("Mutating") ? "mutating" : "validating";
        String name = "/" + kind + "/" + configuration.name() + "/" + webhook.name();
        return Task.of("relax" + name, new Action.SetFailurePolicy(webhook, false), Estimates.PATCH)
                .because("Sets the webhook to fail open. With none of its pods running, it would"
                        + " reject writes that the upgrade needs, or that the cluster needs to"
                        + " start again.")
                .disrupting("While the webhook does not answer, requests pass without it.")
                .undoneBy("enforce" + name, new Action.SetFailurePolicy(webhook, true))
                .because("Sets the webhook to fail closed again, once it responds.");
    }

    List<TemporaryChangeDraft> emptiedGroups() {
        return draft.index().groups().stream().map(this::empty).toList();
    }

    private TemporaryChangeDraft empty(Nodegroup group) {
        IndexedNodes nodes = draft.index().nodesOf(group);
        Set<ObjectRef> used = nodes.pods().stream()
                .flatMap(pod -> pod.spec().claims().stream()
                        .map(claim -> ObjectKind.PERSISTENT_VOLUME_CLAIM.named(pod.namespace(), claim)))
                .collect(Collectors.toSet());
        List<String> zones = draft.snapshot().kubernetes().claims().stream()
                .filter(claim -> used.contains(claim.ref()))
                .flatMap(claim -> Stream.ofNullable(claim.zone()))
                .distinct()
                .sorted()
                .toList();
        int growsUpTo =
                zones.isEmpty() ? 0 : draft.snapshot().capacity().zonesOf(group).size();
        String spread =
                zones.isEmpty() ? "" : " Waits for a node in " + Words.list(zones) + ", where its pods' volumes are.";
        String growth = growsUpTo > group.scaling().desired()
                ? " Auto Scaling picks the zones, so that can take up to " + Words.count(growsUpTo, "node")
                        + ", which are kept afterwards."
                : "";
        Action restore = new Action.ScaleNodegroup(group.name(), group.scaling(), zones, growsUpTo);
        return Task.of("down/" + group.name(), scale(group, 0), Estimates.SCALE_DOWN)
                .because("No instance may run during an offline upgrade.")
                .disrupting("Terminates " + nodes.describe("and") + ", ignoring PodDisruptionBudgets. EC2 may not have"
                        + " the capacity to launch the instances again." + nodes.losses())
                .undoneBy("up/" + group.name(), restore, Estimates.SCALE_UP)
                .because("Restores the sizes that the node group had before the outage." + spread + growth);
    }

    /** Empty only in a draft that is blocked because the cluster has no managed node group. */
    List<TemporaryChangeDraft> testNode(KubeVersion version) {
        return testGroup().stream()
                .map(group -> Task.of(version + "/test-node/up", scale(group, 1), Estimates.SCALE_UP)
                        .because("Checks that a node joins at " + version
                                + ", and gives add-on updates somewhere to run.")
                        .undoneBy(version + "/test-node/down", scale(group, 0), Estimates.SCALE_DOWN)
                        .because("Removes the test node."))
                .toList();
    }

    List<TemporaryChangeDraft> testNodeType(KubeVersion version) {
        String type = draft.index().options().testNodes().instanceType();
        Nodegroup group = testGroup().orElse(null);
        Nodegroup.Template template = group == null ? null : group.launchTemplate();
        if (type == null || group == null || template == null) {
            return List.of();
        }
        String name = version + "/test-node";
        return List.of(Task.of(
                        name + "/set-type",
                        new Action.SetInstanceType(group.name(), template, type),
                        Estimates.nodegroupUpdate(0, 1))
                .because("You asked for a test node of this type.")
                .undoneBy(name + "/restore-type", new Action.SetInstanceType(group.name(), template, null))
                .because("Restores the node group's original launch template version."));
    }

    /** Unless the user names one, prefers a node group that has no taints, is in use, and has small instances. */
    private Optional<Nodegroup> testGroup() {
        String named = draft.index().options().testNodes().nodegroup();
        return draft.index().groups().stream()
                .filter(group -> named == null || group.name().equals(named))
                .min(Comparator.comparing((Nodegroup group) -> !group.taints().isEmpty())
                        .thenComparing(group -> group.scaling().desired() == 0)
                        .thenComparingInt(group -> largest(group, InstanceType::gpus))
                        .thenComparingInt(group -> largest(group, InstanceType::vcpus)));
    }

    private int largest(Nodegroup group, ToIntFunction<InstanceType> measure) {
        List<String> names = draft.index().instanceTypesOf(group);
        return draft.snapshot().capacity().instanceTypes().stream()
                .filter(type -> names.contains(type.name()))
                .mapToInt(measure)
                .max()
                .orElse(0);
    }

    private static Action scale(Nodegroup group, int nodes) {
        return new Action.ScaleNodegroup(
                group.name(), new Nodegroup.Scaling(0, group.scaling().max(), nodes), List.of(), 0);
    }
}
