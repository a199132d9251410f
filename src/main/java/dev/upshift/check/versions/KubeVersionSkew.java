package dev.upshift.check.versions;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.Subject;
import dev.upshift.check.CheckRequest;
import dev.upshift.check.ControlPlaneMove;
import dev.upshift.check.Evidence;
import dev.upshift.check.Rule;
import dev.upshift.model.DefaultAddon;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.RuleId;
import dev.upshift.model.Severity;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.plan.Goal;
import dev.upshift.policy.SkewPolicy;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Checks the version skew policy. Nodes can join after planning, so the plan validator's check is not enough. */
@AutoService(Explained.class)
public final class KubeVersionSkew extends Rule {

    public KubeVersionSkew() {
        super(
                Subject.VERSIONS.rule(
                        RuleId.KUBELET_SKEW,
                        "A kubelet may be at most three minor versions older than the control plane, and never"
                                + " newer. For control plane upgrades after the first, 'upshift check' reports this only as a"
                                + " note, because a plan replaces the nodes in time.",
                        "Replace those nodes before the control plane upgrade."),
                Subject.VERSIONS.rule(
                        RuleId.KUBE_PROXY_SKEW,
                        "kube-proxy may be at most three minor versions older than the control plane.",
                        "Update kube-proxy before the control plane upgrade."),
                Subject.VERSIONS.rule(
                        RuleId.KUBECTL_SKEW,
                        "kubectl is supported within one minor version of the API server. Upshift itself does not need it.",
                        "Install a kubectl that is compatible with the target version."));
    }

    @Override
    public Stream<Finding> beforePlanning(CheckRequest request, Evidence evidence) {
        return Stream.ofNullable(request.kubectl())
                .filter(kubectl -> Math.abs(kubectl.minorsBehind(request.to())) > 1)
                .map(kubectl -> Finding.warning(RuleId.KUBECTL_SKEW)
                        .at(request.to())
                        .saying(
                                "This machine's kubectl is %s, more than one minor version from %s."
                                        .formatted(kubectl, request.to()),
                                "Upshift does not use it. For your own commands, install kubectl " + request.to()
                                        + "."));
    }

    @Override
    public Stream<Finding> beforeUpgrade(ControlPlaneMove move, Evidence evidence) {
        KubeVersion to = move.to();
        // A plan replaces the nodes during the upgrade, so their current versions matter only to its first stage.
        boolean fixedInTime =
                move.is(Situation.UNPLANNED) && to.isAfter(evidence.version().next());
        Severity severity = fixedInTime ? Severity.INFO : Severity.BLOCKER;
        DefaultAddon addon = DefaultAddon.KUBE_PROXY;
        List<Finding> found = new ArrayList<>();
        evidence.snapshot()
                .kubernetes()
                .install(addon)
                .flatMap(install -> install.image().version())
                .ifPresent(running -> {
                    KubeVersion version = move.projected()
                            .versionOf(addon.addonName(), running)
                            .asKubeVersion();
                    if (SkewPolicy.isTooOld(version, to)) {
                        found.add(Finding.of(RuleId.KUBE_PROXY_SKEW, severity)
                                .about(addon.workload())
                                .at(to)
                                .saying(
                                        "kube-proxy is at %s, too old for a control plane at %s."
                                                .formatted(version, to),
                                        "Update kube-proxy first. A new plan does so, or has a manual step for it."));
                    }
                });
        oldestKubelets(evidence).forEach((nodes, running) -> {
            KubeVersion oldest = move.projected().kubeletOf(nodes, running);
            if (SkewPolicy.isTooOld(oldest, to)) {
                found.add(Finding.of(RuleId.KUBELET_SKEW, severity)
                        .about(nodes.ref())
                        .at(to)
                        .saying(
                                "A kubelet of %s is at %s, too old for a control plane at %s."
                                        .formatted(nodes, oldest, to),
                                "Replace those nodes first. A new plan does so, or has a manual step for it."));
            }
        });
        return found.stream();
    }

    /** An empty node group counts with the version that its next node would have. */
    private static Map<NodeSet, KubeVersion> oldestKubelets(Evidence evidence) {
        Map<NodeSet, KubeVersion> kubelets = new TreeMap<>();
        evidence.nodeSets()
                .forEach((set, nodes) -> nodes.stream()
                        .map(Node::kubelet)
                        .min(Comparator.naturalOrder())
                        .ifPresent(oldest -> kubelets.put(set, oldest)));
        evidence.snapshot().eks().nodegroups().stream()
                .filter(group -> !group.amiType().isCustom())
                .forEach(group -> kubelets.putIfAbsent(NodeSet.nodegroup(group.name()), group.version()));
        return kubelets;
    }

    @Override
    public Stream<Finding> afterwards(List<Goal> goals, Evidence evidence) {
        KubeVersion controlPlane = evidence.snapshot().cluster().version();
        return evidence.nodeSets().entrySet().stream()
                .filter(set ->
                        set.getValue().stream().anyMatch(node -> node.kubelet().isAfter(controlPlane)))
                .map(set -> Finding.blocker(RuleId.KUBELET_SKEW)
                        .about(set.getKey().ref())
                        // Just after a control plane upgrade, EKS can still report the old version.
                        .mayPass()
                        .saying(
                                "A kubelet of %s is newer than the control plane, which is at %s."
                                        .formatted(set.getKey(), controlPlane),
                                "Replace those nodes with ones at " + controlPlane + "."));
    }
}
