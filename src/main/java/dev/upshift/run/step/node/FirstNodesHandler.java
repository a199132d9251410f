package dev.upshift.run.step.node;

import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.RuleId;
import dev.upshift.model.Words;
import dev.upshift.model.kube.FeatureUsage;
import dev.upshift.model.kube.Inventory;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.kube.NodeSets;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.settings.CanarySize;
import dev.upshift.model.settings.Timeout;
import dev.upshift.plan.DrainTarget;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.StepId;
import dev.upshift.policy.scheduling.CanaryPlacement;
import dev.upshift.policy.scheduling.Drains;
import dev.upshift.policy.scheduling.Placement;
import dev.upshift.run.step.api.ActionHandler;
import dev.upshift.run.step.api.Cordons;
import dev.upshift.run.step.api.Handler;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import dev.upshift.run.step.api.WaitTimer;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Replaces the first few nodes of a self-managed node group or a NodePool, as its canary. The chosen nodes are labelled. They are
 * terminated with their labels, so the Lease records that the choice is complete, and no later run adds to it.
 */
public final class FirstNodesHandler extends ActionHandler<MigrationAction.DrainNodes> {
    private final CanarySize size;
    private final Handler drain = new DrainHandler(context, action);
    private final StepId choice = new StepId(context.step().id() + "/chosen");
    private final WaitTimer toDrift = context.timer(Timeout.SETTLE);

    public FirstNodesHandler(StepContext context, MigrationAction.DrainNodes action, CanarySize size) {
        super(context, action);
        this.size = size;
    }

    @Override
    public StepState observe() {
        if (context.hasPassed()) {
            return StepState.DONE;
        }
        if (context.note()
                .progressOf(context.saved())
                .filter(progress -> progress.passed().contains(choice))
                .isPresent()) {
            StepState state = drain.observe();
            return state instanceof StepState.Done ? context.passing(unproven()) : state;
        }
        List<Node> old = context.live().nodesOf(action.pool());
        if (old.isEmpty()) {
            return StepState.DONE;
        }
        // The moving pods must find no room on an old node.
        return Cordons.add(context, old) instanceof StepState.ToDo cordon
                ? cordon
                : awaitDrift().orElseGet(() -> choose(old));
    }

    /** Until Karpenter has noticed the new control plane, it would launch nodes with the old AMI. */
    private Optional<StepState> awaitDrift() {
        if (!(action.pool() instanceof DrainTarget.Drifted pool)
                || context.ports().karpenter().nodeClaims().stream()
                        .anyMatch(claim -> claim.nodePool().equals(pool.nodePool()) && claim.drifted())) {
            return Optional.empty();
        }
        return Optional.of(
                toDrift.hasRunOut()
                        ? new StepState.Failed(
                                "After %s, Karpenter has marked no node of NodePool %s as drifted, so its new nodes would have the old AMI."
                                        .formatted(toDrift, pool.nodePool()),
                                "Check the AMIs in the status of the EC2NodeClass, and read the Karpenter logs. Then apply the plan again.")
                        : new StepState.Waiting("Waiting for Karpenter to find the AMI for " + pool.kubelet() + "."));
    }

    private StepState choose(List<Node> old) {
        List<Node> chosen = old.stream()
                .filter(node -> node.label(Node.CANARY_MARK).isPresent())
                .toList();
        int missing = size.of(old.size()) - chosen.size();
        List<Node> next = missing <= 0
                ? List.of()
                : new CanaryPlacement(new Placement(context.kube().claims()), context.catalog(), action.losses())
                        .choose(
                                missing,
                                candidatesAmong(old),
                                chosen,
                                context.live().pods());
        List<String> names = next.stream().map(Node::name).toList();
        if (!names.isEmpty()) {
            return context.toDo(
                    "Choosing for the canary: " + Words.some(names) + ".",
                    writers -> names.forEach(name -> writers.kube().setCanaryMark(name, true)));
        }
        return chosen.isEmpty()
                ? new StepState.Failed(
                        "None of " + action.pool()
                                + " can be drained for the canary. Each is not Ready, is protected by do-not-disrupt, or has a pod that would lose data or has no controller.",
                        "Move those pods, or plan again with --allow-eviction for them, or without --canary.")
                : new StepState.Due(() -> context.ledger().amend(note -> note.pass(choice)));
    }

    /** Upshift drains a NodePool's nodes in Karpenter's place, so it spares those that Karpenter would spare. */
    private List<Node> candidatesAmong(List<Node> old) {
        boolean isNodePool = action.pool() instanceof DrainTarget.Drifted;
        Set<String> spared = new HashSet<>();
        if (isNodePool) {
            context.kube()
                    .inventory(Inventory.Part.NODES)
                    .traits(FeatureUsage.Kind.DO_NOT_DISRUPT_NODE)
                    .forEach(trait -> spared.add(trait.object().name()));
        }
        for (Pod pod : context.live().pods()) {
            boolean isProtected = isNodePool && pod.spec().isDoNotDisruptAt(context.now());
            if (pod.isActive()
                    && (isProtected
                            || (!pod.staysWithNode()
                                    && Drains.isUnacceptedLoss(pod, context.catalog(), action.losses())))) {
                spared.add(pod.node());
            }
        }
        return old.stream()
                .filter(node -> node.ready() && node.label(Node.CANARY_MARK).isEmpty() && !spared.contains(node.name()))
                .toList();
    }

    /** The pods may have found room on the nodes of another node group or NodePool. */
    private List<Finding> unproven() {
        NodeSet set = action.pool().nodes();
        KubeVersion version = context.live().eks().cluster().version();
        List<Node> replaced = NodeSets.of(context.live().nodes(), List.of()).getOrDefault(set, List.of()).stream()
                .filter(node -> node.kubelet().equals(version))
                .toList();
        return context.live().podsToDrainFrom(replaced).isEmpty()
                ? List.of(Finding.warning(RuleId.CANARY_UNPROVEN)
                        .about(set.ref())
                        .keyedBy(context.step().id().text())
                        .saying(
                                "No application pod has moved from " + action.pool()
                                        + " to a new node, so the soak says nothing about the new nodes.",
                                "To be sure, stop the run, and plan again with a larger canary."))
                : List.of();
    }
}
