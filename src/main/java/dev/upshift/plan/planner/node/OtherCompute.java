package dev.upshift.plan.planner.node;

import dev.upshift.model.Names;
import dev.upshift.model.Owner;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.plan.Action;
import dev.upshift.plan.planner.draft.Estimates;
import dev.upshift.plan.planner.draft.IndexedNodes;
import dev.upshift.plan.planner.draft.Task;

/** Plans the steps for nodes that Upshift does not replace: a wait for AWS or Karpenter, or a manual step. */
public final class OtherCompute {
    private OtherCompute() {}

    static Task replace(NodeVersionChange change) {
        if (change.nodes().set().compute() == Compute.AUTO_MODE) {
            return await(change);
        }
        return task(
                change,
                manualStep(change),
                change.why() + " They are not in a managed node group, so you must update them yourself.");
    }

    /** For nodes that are replaced automatically, without any edit. */
    public static Task await(NodeVersionChange change) {
        NodeSet set = change.nodes().set();
        String why = "Waits for %s to be updated from %s to %s. %s"
                .formatted(set, change.from(), change.to(), change.reason());
        return task(change, new Action.AwaitNodes(set, change.to()), why);
    }

    private static Task task(NodeVersionChange change, Action action, String why) {
        IndexedNodes nodes = change.nodes();
        NodeSet set = nodes.set();
        String kind = set.compute() == Compute.MANAGED ? "nodegroup" : Names.of(set.compute());
        String name = set.name() == null ? "nodes/" + kind : kind + "/" + set.name();
        return Task.of(name, action, Estimates.replacement(nodes.size()))
                .because(why)
                .disrupting("Drains " + nodes.describe("with") + "." + nodes.losses());
    }

    private static Action manualStep(NodeVersionChange change) {
        NodeSet set = change.nodes().set();
        String drain = "  kubectl drain NODE --ignore-daemonsets";
        if (set.compute() == Compute.KARPENTER) {
            String edit = change.goesBack()
                    ? "An alias follows the control plane, so in the EC2NodeClass of NodePool %s, pin spec.amiSelectorTerms to the id of an AMI for %s."
                    : "If the EC2NodeClass of NodePool %s pins an AMI, set spec.amiSelectorTerms to one for %s.";
            return change.manualStep(
                    Owner.KARPENTER,
                    edit.formatted(set.name(), change.to()),
                    "Karpenter then replaces the drifted nodes as the NodePool disruption budgets allow, so remove"
                            + " any budget of zero. Watch the progress with:",
                    "  kubectl get nodes -l " + Node.NODEPOOL_LABEL + "=" + set.name());
        }
        if (set.compute() == Compute.HYBRID) {
            String install = change.goesBack()
                    ? "  nodeadm uninstall, then nodeadm install " + change.to() + " and nodeadm init"
                    : "  nodeadm upgrade " + change.to() + " --config-source file://nodeConfig.yaml";
            return change.manualStep(
                    Owner.OPERATOR,
                    "For each hybrid node in turn, with nodeadm run on its host:",
                    drain,
                    install,
                    "  kubectl uncordon NODE");
        }
        return change.manualStep(
                Owner.OPERATOR,
                "Give the launch template of these nodes an AMI with kubelet " + change.to() + ".",
                "Then, for each old node in turn:",
                drain,
                "  aws autoscaling terminate-instance-in-auto-scaling-group --instance-id ID"
                        + " --no-should-decrement-desired-capacity",
                "To have Upshift do that in an upgrade, name the launch template version under scalingGroups in the settings.");
    }
}
