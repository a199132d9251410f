package dev.upshift.check.versions;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.RuleBook;
import dev.upshift.catalog.Subject;
import dev.upshift.check.ControlPlaneMove;
import dev.upshift.check.Evidence;
import dev.upshift.check.Rule;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.plan.Goal;
import dev.upshift.policy.SkewPolicy;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Checks kubelet version skew. Nodes can join after planning, so the plan validator's check is not enough. */
@AutoService(Explained.class)
public final class KubeletSkew implements Rule {
    private static final String ID = "kubelet-skew";

    @Override
    public List<RuleBook.Entry> explanations() {
        return List.of(Subject.VERSIONS.rule(
                ID,
                "A kubelet may be at most three minor versions older than the control plane, and never"
                        + " newer. For control plane upgrades after the first, 'upshift check' reports this only as a"
                        + " note, because a plan replaces the nodes in time.",
                "Replace those nodes before the control plane upgrade."));
    }

    @Override
    public Stream<Finding> beforeHop(ControlPlaneMove hop, Evidence evidence) {
        return kubelets(evidence).entrySet().stream()
                .flatMap(set -> set.getValue().stream()
                        .map(kubelet -> hop.provisions().kubeletOf(set.getKey(), kubelet))
                        .min(Comparator.naturalOrder())
                        .filter(oldest -> oldest.isBefore(hop.to()) && !SkewPolicy.allows(hop.to(), oldest))
                        .map(oldest -> Finding.blocker(ID)
                                .about(set.getKey().ref())
                                .at(hop.to())
                                .saying(
                                        "A kubelet of %s is at %s, too old for a control plane at %s."
                                                .formatted(set.getKey(), oldest, hop.to()),
                                        "Replace those nodes first. A new plan does so, or has a manual step for it."))
                        .stream());
    }

    /** An empty node group counts with the version that its next node would have. */
    private static Map<NodeSet, List<KubeVersion>> kubelets(Evidence evidence) {
        Map<NodeSet, List<KubeVersion>> kubelets = new TreeMap<>();
        evidence.nodeSets()
                .forEach((set, nodes) ->
                        kubelets.put(set, nodes.stream().map(Node::kubelet).toList()));
        evidence.snapshot().eks().nodegroups().stream()
                .filter(group -> !group.amiType().isCustom())
                .forEach(group -> kubelets.putIfAbsent(NodeSet.nodegroup(group.name()), List.of(group.version())));
        return kubelets;
    }

    @Override
    public Stream<Finding> afterwards(List<Goal> goals, Evidence evidence) {
        KubeVersion controlPlane = evidence.snapshot().cluster().version();
        return evidence.nodeSets().entrySet().stream()
                .filter(set ->
                        set.getValue().stream().anyMatch(node -> node.kubelet().isAfter(controlPlane)))
                .map(set -> Finding.blocker(ID)
                        .about(set.getKey().ref())
                        // Just after a control plane upgrade, EKS can still report the old version.
                        .mayPass()
                        .saying(
                                "A kubelet of %s is newer than the control plane, which is at %s."
                                        .formatted(set.getKey(), controlPlane),
                                "Replace those nodes with ones at " + controlPlane + "."));
    }
}
