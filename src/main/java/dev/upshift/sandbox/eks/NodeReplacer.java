package dev.upshift.sandbox.eks;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.kube.NodeSets;
import dev.upshift.sandbox.fleet.LaunchedNodes;
import dev.upshift.sandbox.spec.Quirk;
import dev.upshift.sandbox.spec.Timing;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Replaces nodes outside managed node groups as Auto Mode and Karpenter do: one at a time, respecting PDBs. */
final class NodeReplacer {
    private NodeReplacer() {}

    static void followControlPlane(Account account) {
        for (NodeSet nodes : setsOf(account).keySet()) {
            boolean drifts = nodes.compute() == Compute.KARPENTER
                    && !account.quirks.has(Quirk.KARPENTER_PINNED)
                    && !account.fleet.steers(nodes);
            if (drifts || nodes.compute() == Compute.AUTO_MODE) {
                start(account, nodes, account.cluster.version(), account.after(Timing.DRIFT_DELAY));
            }
        }
    }

    /** In a rollback, AWS rolls these nodes back before the control plane, starting at the first request. */
    static boolean haveAutoModeNodesGoneBack(Account account, KubeVersion to) {
        NodeSet auto = NodeSet.all(Compute.AUTO_MODE);
        boolean ahead = setsOf(account).getOrDefault(auto, List.of()).stream()
                .anyMatch(node -> node.kubelet().isAfter(to));
        if (ahead) {
            start(account, auto, to, account.now);
        }
        return !ahead;
    }

    static void start(Account account, NodeSet nodes, KubeVersion to, Instant from) {
        EksState.Replacement earlier = account.replacements.get(nodes);
        account.replacements.put(
                nodes, new EksState.Replacement(nodes, to, from, earlier == null ? null : earlier.draining()));
    }

    static void advance(Account account) {
        for (EksState.Replacement replacement : List.copyOf(account.replacements.values())) {
            String draining = replacement.draining();
            if (draining != null && account.fleet.evictPods(draining, false).isEmpty()) {
                account.fleet.remove(draining);
                note(account, replacement, null);
            } else if (draining == null && !account.now.isBefore(replacement.from())) {
                setsOf(account).getOrDefault(replacement.nodes(), List.of()).stream()
                        .filter(node -> !node.kubelet().equals(replacement.to()))
                        .findFirst()
                        .ifPresentOrElse(
                                node -> replace(account, replacement, node),
                                () -> account.replacements.remove(replacement.nodes()));
            }
        }
    }

    private static void replace(Account account, EksState.Replacement replacement, Node old) {
        Map<String, String> labels = LaunchedNodes.labelsOf(old);
        labels.put(Node.HOSTNAME_LABEL, account.nextNodeName());
        account.fleet.join(Hardware.successor(old, labels, replacement.to(), account.now));
        account.fleet.cordon(old.name());
        note(account, replacement, old.name());
    }

    private static void note(Account account, EksState.Replacement replacement, @Nullable String draining) {
        account.replacements.put(
                replacement.nodes(),
                new EksState.Replacement(replacement.nodes(), replacement.to(), replacement.from(), draining));
    }

    private static Map<NodeSet, List<Node>> setsOf(Account account) {
        return NodeSets.of(account.fleet.nodes(), List.of());
    }
}
