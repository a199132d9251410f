package dev.upshift.plan.planner.node;

import dev.upshift.model.Durations;
import dev.upshift.model.Finding;
import dev.upshift.model.Names;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.RuleId;
import dev.upshift.model.Words;
import dev.upshift.model.aws.ec2.SelfManagedGroup;
import dev.upshift.model.controller.NodePool;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.settings.CanarySize;
import dev.upshift.model.settings.Limit;
import dev.upshift.plan.Action;
import dev.upshift.plan.Consent;
import dev.upshift.plan.DrainTarget;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.planner.draft.Draft;
import dev.upshift.plan.planner.draft.Estimates;
import dev.upshift.plan.planner.draft.Task;
import dev.upshift.plan.planner.draft.TaskChain;
import dev.upshift.plan.planner.karpenter.KarpenterPools;
import dev.upshift.policy.scheduling.Drains;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Plans the canary of nodes outside managed node groups: Upshift replaces a few of them, and soaks. Their old nodes are gone by
 * then, so nothing can be undone. Findings say that, and name the nodes that have no canary at all.
 */
public record InPlaceCanaries(Draft draft) {
    public Optional<CanarySize> size() {
        return Optional.ofNullable(draft.index().options().canary()).filter(size -> !size.isNone());
    }

    /** Puts the canary before the drain of a self-managed node group. */
    TaskChain before(Task drain, DrainSteps steps, SelfManagedGroup group, int nodes) {
        return size().map(size -> {
                    draft.note(
                            Finding.warning(RuleId.NOT_UNDONE)
                                    .about(group.ref())
                                    .saying(
                                            "If the canary of Auto Scaling group " + group.name()
                                                    + " fails, Upshift replaces no further instance, but it cannot undo those that it has replaced.",
                                            "To go back, apply the plan with --abandon, set the group to its earlier launch template version, and drain and terminate the new instances."));
                    String afterwards = " They are then terminated, and Auto Scaling launches their replacements.";
                    return trial(drain, steps, size, nodes, afterwards)
                            .then(soak(steps, group.ref(), "replaces no further instance"))
                            .then(drain);
                })
                .orElseGet(() -> TaskChain.of(drain));
    }

    /**
     * A disruption budget limits how many nodes Karpenter replaces at once, not how many in all. So drift stays held, and Upshift drains the nodes itself.
     * Empty if the NodePool has no canary.
     */
    Optional<TaskChain> ofNodePool(NodeVersionChange change, KarpenterPools pools) {
        NodePool pool = pools.of(change.nodes().set()).filter(pools::canHold).orElse(null);
        CanarySize size = size().orElse(null);
        // Nodes that must catch up before the first control plane upgrade are drifting already.
        boolean isHeld =
                change.to().isAfter(draft.index().version()) || change.to().equals(draft.to());
        if (pool == null || size == null || !isHeld || change.nodes().size() == 0) {
            return Optional.empty();
        }
        draft.note(
                Finding.warning(RuleId.NOT_UNDONE)
                        .about(pool.ref())
                        .saying(
                                "If the canary of NodePool " + pool.name()
                                        + " fails, its drift stays held, but Upshift cannot undo it. Whatever Karpenter launches for other reasons, such as scaling, consolidation or expiry, also has the new AMI.",
                                "To go back, use 'upshift plan rollback', or pin the EC2NodeClass to the earlier AMI and delete the new nodes."));
        DrainSteps steps = new DrainSteps(
                draft, new DrainTarget.Drifted(pool.name(), change.to()), "karpenter/" + pool.name() + "/canary");
        int nodes = change.nodes().size();
        TaskChain chain = steps.drain(
                onDrainableNodes(change.nodes().pods()),
                nodes,
                false,
                drain -> trial(
                        drain,
                        steps,
                        size,
                        nodes,
                        " Karpenter launches new nodes for the pods, and terminates the drained nodes. Drift stays held."));
        return Optional.of(chain.within(steps.cordon()).then(soak(steps, pool.ref(), "keeps drift held")));
    }

    /** For nodes that get no canary although one was asked for. */
    void noteLack(NodeVersionChange change) {
        NodeSet set = change.nodes().set();
        if (size().isEmpty() || change.nodes().size() == 0) {
            return;
        }
        Finding.Builder finding = Finding.warning(RuleId.NO_CANARY).keyedBy(Names.of(set.compute()));
        String yourself = "Replace one node first, and watch the applications before you go on.";
        String elsewhere = "Try the version on a cluster that matters less first.";
        switch (set.compute()) {
            case MANAGED -> {}
            case KARPENTER ->
                draft.note(finding.about(set.ref())
                        .saying(
                                "NodePool " + set.name()
                                        + " has no canary and cannot be undone automatically, because Upshift cannot hold its drift and release it afterwards.",
                                "Pause drift where the NodePool is defined, or pin its AMI. " + yourself));
            case SELF_MANAGED ->
                draft.note(finding.saying(
                        "The self-managed nodes have no canary and cannot be undone automatically, because you replace them in a manual step.",
                        "Name their launch template versions under scalingGroups in the settings."));
            case HYBRID ->
                draft.note(finding.saying(
                        "The hybrid nodes have no canary and cannot be undone automatically, because you upgrade them in a manual step.",
                        yourself));
            case FARGATE ->
                draft.note(finding.saying(
                        "Fargate pods have no canary and cannot be undone automatically, because every new pod gets the control plane's version.",
                        elsewhere));
            case AUTO_MODE ->
                draft.note(finding.saying(
                        "The Auto Mode nodes have no canary and cannot be undone automatically, because AWS replaces them by itself.",
                        elsewhere));
        }
    }

    /** The canary avoids the nodes with pods that need a flag. If there are no others, the drain asks for those flags. */
    private List<Pod> onDrainableNodes(List<Pod> pods) {
        Set<@Nullable String> avoided = pods.stream()
                .filter(pod -> Drains.isLoss(pod, draft.catalog())
                        && !draft.grants(new Consent(
                                Consent.Kind.ALLOW_EVICTION, pod.workload().path())))
                .map(Pod::node)
                .collect(Collectors.toSet());
        List<Pod> others =
                pods.stream().filter(pod -> !avoided.contains(pod.node())).toList();
        return others.isEmpty() ? pods : others;
    }

    private TaskChain trial(Task drain, DrainSteps steps, CanarySize size, int nodes, String afterwards) {
        MigrationAction.DrainNodes action = ((MigrationAction.DrainNodes) drain.action()).ofFirst(size);
        int count = size.of(nodes);
        return TaskChain.of(Task.of(
                        nameOf(steps) + "/drain",
                        action,
                        Estimates.drain(count, draft.settings().run().limit(Limit.DRAINS)))
                .because("Drains " + count + " of the " + Words.count(nodes, "node")
                        + " first, choosing those that run the most different workloads." + afterwards)
                .disrupting("Evicts the pods of " + Words.count(count, "node") + ", respecting PodDisruptionBudgets."
                        + (action.losses().isEmpty()
                                ? ""
                                : " As you accepted, " + Words.some(action.losses())
                                        + " may lose data or not be recreated.")));
    }

    private Task soak(DrainSteps steps, ObjectRef subject, String otherwise) {
        Duration duration = Soaks.wanted(draft).orElse(CanarySteps.DEFAULT_SOAK);
        return Task.of(nameOf(steps) + "/soak", new Action.Soak(List.of(subject), duration), duration)
                .because("Watches the applications for " + Durations.format(duration) + ". If they fail, Upshift "
                        + otherwise + ".");
    }

    private static String nameOf(DrainSteps steps) {
        return steps.pool() instanceof DrainTarget.Drifted ? steps.name() : steps.name() + "/canary";
    }
}
