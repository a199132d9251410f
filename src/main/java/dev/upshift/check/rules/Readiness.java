package dev.upshift.check.rules;

import static java.util.stream.Collectors.toSet;

import dev.upshift.check.CheckRequest;
import dev.upshift.check.ControlPlaneMove;
import dev.upshift.check.Evidence;
import dev.upshift.check.NodeReplacement;
import dev.upshift.check.ProjectedVersions;
import dev.upshift.check.Rule.Situation;
import dev.upshift.check.drain.Stakes;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.aws.Addon;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Runs the rules for every control plane upgrade and node replacement up to a version, before there is a plan. */
public final class Readiness {
    private Readiness() {}

    public static List<Finding> of(CheckRequest request, Evidence evidence) {
        Snapshot snapshot = evidence.snapshot();
        Set<String> addons = snapshot.eks().addons().stream().map(Addon::name).collect(toSet());
        ProjectedVersions asAPlanWould = ProjectedVersions.updating(addons);
        Set<Situation> unplanned = Set.of(Situation.UNPLANNED);
        List<KubeVersion> upgrades = evidence.version().upgradesTo(request.to());
        KubeVersion first = upgrades.isEmpty() ? request.to() : upgrades.get(0);
        List<Finding> found = new ArrayList<>();
        for (KubeVersion next : upgrades) {
            found.addAll(Rules.beforeUpgrade(new ControlPlaneMove(next, asAPlanWould, unplanned), evidence));
        }
        List<Finding> ofNodes = new ArrayList<>();
        for (NodeSet nodes : evidence.nodeSets().keySet()) {
            NodeReplacement update =
                    new NodeReplacement(nodes, first, asAPlanWould, unplanned, request.canaryNodesOf(nodes, evidence));
            // A plan has a manual step for a Fargate restart that Upshift should not make itself.
            Rules.beforeReplacement(update, evidence)
                    .forEach(finding -> ofNodes.add(update.evicts() ? finding : finding.softened()));
        }
        found.addAll(Stakes.highestFirst(ofNodes, evidence));
        found.addAll(Rules.beforePlanning(request, evidence));
        evidence.catalog().calendar().beyond(request.to()).ifPresent(found::add);
        return Rules.distinct(found.stream());
    }
}
