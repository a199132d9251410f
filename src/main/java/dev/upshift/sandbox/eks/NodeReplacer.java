package dev.upshift.sandbox.eks;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.kube.NodeSets;
import dev.upshift.sandbox.spec.Quirk;
import dev.upshift.sandbox.spec.Timing;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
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
        EksState.Renewal earlier = account.renewals.get(nodes);
        account.renewals.put(nodes, new EksState.Renewal(nodes, to, from, earlier == null ? null : earlier.draining()));
    }

    static void advance(Account account) {
        for (EksState.Renewal renewal : List.copyOf(account.renewals.values())) {
            String draining = renewal.draining();
            if (draining != null && account.fleet.evictPods(draining, false).isEmpty()) {
                account.fleet.remove(draining);
                note(account, renewal, null);
            } else if (draining == null && !account.now.isBefore(renewal.from())) {
                setsOf(account).getOrDefault(renewal.nodes(), List.of()).stream()
                        .filter(node -> !node.kubelet().equals(renewal.to()))
                        .findFirst()
                        .ifPresentOrElse(
                                node -> replace(account, renewal, node),
                                () -> account.renewals.remove(renewal.nodes()));
            }
        }
    }

    private static void replace(Account account, EksState.Renewal renewal, Node old) {
        Map<String, String> labels = new TreeMap<>(old.labels());
        labels.put(Node.HOSTNAME_LABEL, account.nextNodeName());
        account.fleet.join(Hardware.successor(old, labels, renewal.to(), account.now));
        account.fleet.cordon(old.name());
        note(account, renewal, old.name());
    }

    private static void note(Account account, EksState.Renewal renewal, @Nullable String draining) {
        account.renewals.put(
                renewal.nodes(), new EksState.Renewal(renewal.nodes(), renewal.to(), renewal.from(), draining));
    }

    private static Map<NodeSet, List<Node>> setsOf(Account account) {
        return NodeSets.of(account.fleet.nodes(), List.of());
    }
}
