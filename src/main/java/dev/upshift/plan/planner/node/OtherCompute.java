package dev.upshift.plan.planner.node;

import dev.upshift.model.Names;
import dev.upshift.model.Owner;
import dev.upshift.model.Words;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.plan.Action;
import dev.upshift.plan.planner.draft.Estimates;
import dev.upshift.plan.planner.draft.IndexedNodes;
import dev.upshift.plan.planner.draft.Task;
import java.util.List;

/** Plans the steps for nodes that Upshift does not replace: a wait for AWS or Karpenter, or a manual step. */
public final class OtherCompute {
    private OtherCompute() {}

    static Task replace(NodeVersionChange move) {
        return replace(move, move.nodes().set().compute() == Compute.AUTO_MODE);
    }

    /** @param awaited true if the nodes are replaced automatically, without any edit */
    public static Task replace(NodeVersionChange move, boolean awaited) {
        IndexedNodes nodes = move.nodes();
        NodeSet set = nodes.set();

        Action action = awaited ? new Action.AwaitNodes(set, move.to()) : handoff(move);
        String kind = set.compute() == Compute.MANAGED ? "nodegroup" : Names.of(set.compute());
        String name = set.name() == null ? "nodes/" + kind : kind + "/" + set.name();
        String why = awaited
                ? "Waits for %s to be updated from %s to %s. %s".formatted(set, move.from(), move.to(), move.reason())
                : move.why() + " They are not in a managed node group, so you must update them yourself.";
        return new Task(name, action, Estimates.replacement(nodes.size()), why)
                .disrupting("Drains %s with %s.%s"
                        .formatted(
                                Words.count(nodes.size(), "node"),
                                Words.count(nodes.pods().size(), "pod"),
                                move.losses()));
    }

    private static Action handoff(NodeVersionChange move) {
        NodeSet set = move.nodes().set();
        String drain = "  kubectl drain NODE --ignore-daemonsets";
        return switch (set.compute()) {
            case KARPENTER ->
                move.handoff(
                        Owner.KARPENTER,
                        List.of(
                                (move.goesBack()
                                                ? "An alias follows the control plane, so in the EC2NodeClass of NodePool %s, pin spec.amiSelectorTerms to the id of an AMI for %s."
                                                : "If the EC2NodeClass of NodePool %s pins an AMI, set spec.amiSelectorTerms to one for %s.")
                                        .formatted(set.name(), move.to()),
                                "Karpenter then replaces the drifted nodes as the NodePool disruption"
                                        + " budgets allow, so remove any budget of zero. Watch the progress with:",
                                "  kubectl get nodes -l " + Node.NODEPOOL_LABEL + "=" + set.name()));
            case HYBRID ->
                move.handoff(
                        Owner.OPERATOR,
                        List.of(
                                "For each hybrid node in turn, with nodeadm run on its host:",
                                drain,
                                move.goesBack()
                                        ? "  nodeadm uninstall, then nodeadm install " + move.to() + " and nodeadm init"
                                        : "  nodeadm upgrade " + move.to() + " --config-source file://nodeConfig.yaml",
                                "  kubectl uncordon NODE"));
            default ->
                move.handoff(
                        Owner.OPERATOR,
                        List.of(
                                "Give the launch template of these nodes an AMI with kubelet " + move.to() + ".",
                                "Then, for each old node in turn:",
                                drain,
                                "  aws autoscaling terminate-instance-in-auto-scaling-group --instance-id ID"
                                        + " --no-should-decrement-desired-capacity",
                                "To have Upshift do that in an upgrade, name the launch template version under scalingGroups in the settings."));
        };
    }
}
