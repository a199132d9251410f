package dev.upshift.plan.planner.node;

import static java.util.Objects.requireNonNullElse;

import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.RuleId;
import dev.upshift.model.controller.AmiChoice;
import dev.upshift.model.controller.NodeClass;
import dev.upshift.model.controller.NodePool;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.kube.Workload;
import dev.upshift.plan.Action;
import dev.upshift.plan.Consent;
import dev.upshift.plan.ControllerChange;
import dev.upshift.plan.planner.draft.Draft;
import dev.upshift.plan.planner.draft.Estimates;
import dev.upshift.plan.planner.draft.IndexedNodes;
import dev.upshift.plan.planner.draft.StageDraft;
import dev.upshift.plan.planner.draft.Task;
import dev.upshift.plan.planner.draft.TaskChain;
import dev.upshift.plan.planner.draft.TemporaryChangeDraft;
import dev.upshift.plan.planner.karpenter.KarpenterPools;
import dev.upshift.store.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Plans the steps that leave no kubelet newer than the rollback's target version. */
public final class NodeRollback {
    private static final String REASON = "No kubelet may be newer than its control plane.";
    private static final String FARGATE_REASON = "Fargate pods cannot be rolled back. " + REASON;

    private final Draft draft;
    private final List<TaskChain> groupUpdates = new ArrayList<>();
    private final List<TaskChain> manualSteps = new ArrayList<>();
    private final List<TemporaryChangeDraft> stopped = new ArrayList<>();
    private final Map<String, TemporaryChangeDraft> olderAmis = new TreeMap<>();
    private final List<TaskChain> drifts = new ArrayList<>();

    public NodeRollback(Draft draft) {
        this.draft = draft;
        NodegroupUpdates groups = new NodegroupUpdates(draft);
        for (IndexedNodes nodes : draft.index().nodes()) {
            if (!nodes.newest().isAfter(draft.to())) {
                continue;
            }
            NodeVersionChange change = new NodeVersionChange(nodes, nodes.newest(), draft.to(), REASON);
            ObjectRef onFargate = nodes.set().workload();
            if (nodes.group() != null) {
                groupUpdates.add(groups.update(nodes.group(), change));
            } else if (onFargate != null) {
                stop(onFargate, change);
            } else if (nodes.set().compute() == Compute.AUTO_MODE) {
                draft.note(autoMode(nodes));
            } else if (sendsBack(nodes)) {
                drifts.add(TaskChain.of(OtherCompute.await(change)));
            } else {
                manualSteps.add(TaskChain.of(OtherCompute.replace(change)));
            }
        }
    }

    /**
     * Adds the steps for the nodes, then whatever {@code afterNodes} adds, and then the control plane's rollback. The older
     * AMIs stay in place until that is done. Fargate gives a new pod the control plane's version, so no pod can run during it.
     */
    public void write(StageDraft stage, Task controlPlane, Runnable afterNodes) {
        stage.then(groupUpdates);
        stage.then(manualSteps);
        stage.during(List.copyOf(olderAmis.values()), action -> action.aim().isPresent(), () -> {
            stage.then(drifts);
            afterNodes.run();
            stage.during(stopped, action -> true, () -> stage.then(controlPlane));
        });
    }

    /**
     * Returns true if Karpenter can be made to roll these nodes back. The AMI name patterns match only the standard
     * AMIs, so this does not work for GPU nodes.
     */
    private boolean sendsBack(IndexedNodes nodes) {
        KarpenterPools pools = new KarpenterPools(draft);
        NodeClass nodeClass = pools.of(nodes.set())
                .filter(pools::drifts)
                .flatMap(draft.index().controllers()::classOf)
                .orElse(null);
        if (nodeClass == null || !pools.isOurs(nodeClass.ref(), nodeClass.owner()) || hasGpus(nodeClass, pools)) {
            return false;
        }
        Optional<AmiChoice> older = olderAmisOf(nodeClass.amis());
        older.ifPresent(amis -> olderAmis.put(nodeClass.name(), pin(nodeClass, amis)));
        return older.isPresent();
    }

    private TemporaryChangeDraft pin(NodeClass nodeClass, AmiChoice amis) {
        String name = "karpenter/class/" + nodeClass.name();
        return Task.of(name + "/pin", new ControllerChange.SetAmis(nodeClass.name(), amis), Estimates.PATCH)
                .because("The AMI alias follows the control plane version, so it is temporarily replaced with the"
                        + " newest AMIs for " + draft.to() + ". Karpenter then replaces the drifted nodes.")
                .undoneBy(
                        name + "/restore",
                        new ControllerChange.SetAmis(nodeClass.name(), nodeClass.amis()),
                        Estimates.DELETION)
                .because("Restores the AMI alias, after Karpenter has had time to detect the control plane's version.");
    }

    /** A NodePool for GPUs that has no nodes now may launch one while the older AMIs are in place. */
    private boolean hasGpus(NodeClass nodeClass, KarpenterPools pools) {
        Stream<NodePool> withGpuNodes = draft.snapshot().kubernetes().nodes().stream()
                .filter(node -> node.allocatable().gpus() > 0)
                .flatMap(node ->
                        node.label(Node.NODEPOOL_LABEL).map(NodeSet::karpenterPool).flatMap(pools::of).stream());
        return Stream.concat(withGpuNodes, pools.all().stream().filter(pool -> pool.has(NodePool.Mark.ACCELERATORS)))
                .anyMatch(pool -> pool.nodeClass().equals(nodeClass.name()));
    }

    /** A family that is set stays, because it decides the user data and the default disks. */
    private Optional<AmiChoice> olderAmisOf(AmiChoice present) {
        Function<String, JsonNode> named = pattern -> Json.MAPPER
                .createObjectNode()
                .put("name", pattern.formatted(draft.to()))
                .put("owner", "amazon");
        return switch (present.alias().orElseThrow().system()) {
            case "al2023" ->
                Optional.of(new AmiChoice(
                        requireNonNullElse(present.family(), "AL2023"),
                        List.of(named.apply("amazon-eks-node-al2023-*-standard-%s-v*"))));
            case "bottlerocket" ->
                Optional.of(new AmiChoice(
                        requireNonNullElse(present.family(), "Bottlerocket"),
                        List.of(
                                named.apply("bottlerocket-aws-k8s-%s-x86_64-v*"),
                                named.apply("bottlerocket-aws-k8s-%s-aarch64-v*"))));
            default -> Optional.empty();
        };
    }

    private void stop(ObjectRef ref, NodeVersionChange change) {
        String name = "fargate/" + ref.path() + "/" + ref.kind().toLowerCase(Locale.ROOT);
        Workload workload = draft.index().workload(ref).orElse(null);
        Owner owner = workload == null ? Owner.OPERATOR : draft.index().ownerOf(workload);
        if (workload == null || owner != Owner.UPSHIFT) {
            String edit = "Terminate the pods of " + ref + ", and let none start until the control plane is at "
                    + draft.to() + ".";
            manualSteps.add(TaskChain.of(Task.of(name, change.manualStep(owner, edit), Estimates.PATCH)
                    .because(FARGATE_REASON)));
            return;
        }
        Consent consent = new Consent(Consent.Kind.ALLOW_RESTART, ref.path());
        if (!draft.grants(consent)) {
            draft.note(Finding.blocker(RuleId.ROLLBACK_FARGATE)
                    .about(ref)
                    .saying(
                            ("%s runs on Fargate at %s. Its pods cannot be rolled back, so it must be"
                                            + " stopped during the control plane rollback.")
                                    .formatted(ref, change.from()),
                            "Accept that with " + consent + ", or move it to EC2 first."));
        }
        stopped.add(Task.of(name + "/stop", new Action.ScaleWorkload(ref, 0), Estimates.PATCH)
                .because(FARGATE_REASON)
                .disrupting("The workload is down until the control plane has been rolled back."
                        + change.nodes().losses())
                .undoneBy(
                        name + "/start",
                        new Action.ScaleWorkload(ref, workload.replicas().desired()))
                .because("Its new pods get kubelets at " + draft.to() + "."));
    }

    private static Finding autoMode(IndexedNodes nodes) {
        return Finding.warning(RuleId.NODES_REPLACED_UNASKED)
                .about(nodes.set().ref())
                .saying(
                        ("AWS rolls back the Auto Mode nodes (%d now) before the control plane. It"
                                        + " respects their disruption budgets, and gives up after 12 hours.")
                                .formatted(nodes.size()),
                        "Before you apply, remove any NodePool disruption budget of 0 for drift, and any"
                                + " karpenter.sh/do-not-disrupt annotation.");
    }
}
