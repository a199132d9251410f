package dev.upshift.check.rules;

import static java.util.stream.Collectors.toSet;

import dev.upshift.check.CheckRequest;
import dev.upshift.check.ControlPlaneMove;
import dev.upshift.check.Evidence;
import dev.upshift.check.NodeReplacement;
import dev.upshift.check.ProjectedVersions;
import dev.upshift.check.drain.Stakes;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.aws.Addon;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.policy.controller.ComponentAdvice;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Runs the rules for every control plane upgrade and node replacement up to a version, before there is a plan. */
public final class Readiness {
    private static final Set<String> SKEW_RULES = Set.of("kubelet-skew", "kube-proxy-skew");

    private Readiness() {}

    public static List<Finding> of(CheckRequest outlook, Evidence evidence) {
        Snapshot snapshot = evidence.snapshot();
        Set<String> addons = snapshot.eks().addons().stream().map(Addon::name).collect(toSet());
        ProjectedVersions asAPlanWould = new ProjectedVersions(Map.of(), Map.of(), addons);
        List<KubeVersion> hops = evidence.version().hopsTo(outlook.to());
        KubeVersion first = hops.isEmpty() ? outlook.to() : hops.get(0);

        List<Finding> found = new ArrayList<>();
        for (KubeVersion hop : hops) {
            Rules.beforeHop(new ControlPlaneMove(hop, false, asAPlanWould), evidence).stream()
                    // Components are checked once for the whole upgrade path, among the rules that run before planning.
                    .filter(finding -> !finding.rule().equals(ComponentAdvice.TOO_OLD))
                    // Nodes are replaced during the upgrade, so their current versions matter only to its first stage.
                    .map(finding ->
                            SKEW_RULES.contains(finding.rule()) && !hop.equals(first) ? finding.asNote() : finding)
                    .forEach(found::add);
        }
        List<Finding> ofRolls = new ArrayList<>();
        for (NodeSet nodes : evidence.nodeSets().keySet()) {
            NodeReplacement roll = new NodeReplacement(nodes, first, false, false, asAPlanWould);
            // A plan has a manual step for a Fargate restart that Upshift should not make itself.
            Rules.beforeRoll(roll, evidence)
                    .forEach(finding -> ofRolls.add(roll.evicts() ? finding : finding.softened()));
        }
        found.addAll(Stakes.highestFirst(ofRolls, evidence));
        found.addAll(Rules.beforePlanning(outlook, evidence));
        evidence.catalog().calendar().beyond(outlook.to()).ifPresent(found::add);
        return Rules.distinct(found.stream());
    }
}
