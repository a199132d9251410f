package dev.upshift.check.fit;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.Subject;
import dev.upshift.check.Evidence;
import dev.upshift.check.NodeReplacement;
import dev.upshift.check.Rule;
import dev.upshift.model.Finding;
import dev.upshift.model.RuleId;
import dev.upshift.model.Severity;
import dev.upshift.model.Source;
import dev.upshift.model.Words;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.kube.Pod;
import dev.upshift.policy.scheduling.Placement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** An EBS volume stays in its zone, but Auto Scaling chooses the zones of a group's new nodes. */
@AutoService(Explained.class)
public final class VolumeZone extends Rule {

    public VolumeZone() {
        super(
                // The other two ways of replacing nodes look at the volumes' zones themselves.
                waivedIn(Situation.OWN_DRAIN, Situation.EMPTY_NODEGROUP),
                Subject.ROOM.rule(
                        RuleId.VOLUME_ZONE,
                        "A pod can run only in the Availability Zone of its volume. A node group with fewer nodes than zones may have no node in that zone after an update. A node group with no subnet in that zone never has one. The pod then stays Pending.",
                        "Give the node group at least one node for each zone, or use one node group for each zone."));
    }

    @Override
    public Stream<Finding> beforeReplacement(NodeReplacement update, Evidence evidence) {
        return evidence.snapshot().wasRead(Source.Type.SUBNETS)
                ? evidence.groupOf(update.nodes()).stream().flatMap(group -> judge(group, evidence))
                : Stream.empty();
    }

    private static Stream<Finding> judge(Nodegroup group, Evidence evidence) {
        List<String> zones = evidence.snapshot().capacity().zonesOf(group);
        boolean coversZones = group.scaling().desired() >= zones.size();

        Map<String, List<Pod>> atRisk = new TreeMap<>();
        evidence.movingPodsOf(NodeSet.nodegroup(group.name()))
                .filter(pod -> pod.controller() != null)
                .forEach(pod -> evidence.placement()
                        .claimsOf(pod)
                        .filter(claim -> claim.node() == null)
                        .flatMap(claim -> Stream.ofNullable(claim.zone()))
                        .filter(zone -> !coversZones || !zones.contains(zone))
                        .distinct()
                        .forEach(zone -> atRisk.computeIfAbsent(zone, unused -> new ArrayList<>())
                                .add(pod)));
        return atRisk.entrySet().stream()
                .map(entry -> finding(group, zones, entry.getKey(), entry.getValue(), evidence));
    }

    private static Finding finding(
            Nodegroup group, List<String> zones, String zone, List<Pod> pods, Evidence evidence) {
        boolean possible = zones.contains(zone);
        Severity severity = possible || evidence.launchesOnDemand() ? Severity.WARNING : Severity.BLOCKER;
        boolean haveOtherNodes = haveOtherNodes(pods, group, zone, evidence);
        String cause = possible
                ? "Node group %s has fewer nodes (%d) than zones (%d), so its update may leave it with no node in %s."
                        .formatted(group.name(), group.scaling().desired(), zones.size(), zone)
                : "Node group %s has no subnet in %s, so its update leaves it with no node there."
                        .formatted(group.name(), zone);
        String add =
                possible ? "Scale the node group to at least %d nodes first, or add".formatted(zones.size()) : "Add";
        List<String> names = pods.stream().map(pod -> pod.ref().path()).toList();
        return Finding.of(RuleId.VOLUME_ZONE, haveOtherNodes ? Severity.INFO : severity)
                .about(group.ref())
                .keyedBy(zone)
                .saying(
                        cause + " These pods have a volume in that zone, and would "
                                + (haveOtherNodes ? "need room on its other nodes" : "stay Pending") + ": "
                                + Words.some(names) + ".",
                        add + " a node group in " + zone + " that can run these pods.");
    }

    private static boolean haveOtherNodes(List<Pod> pods, Nodegroup group, String zone, Evidence evidence) {
        // The nodes of one set are alike, so one of each in the zone stands for them all.
        List<Placement.Host> others = evidence.nodeSets().values().stream()
                .flatMap(nodes -> nodes.stream()
                        .filter(node -> !node.isIn(group.name())
                                && node.ready()
                                && !node.cordoned()
                                && node.compute() != Compute.FARGATE
                                && zone.equals(node.labels().get(Node.ZONE_LABEL)))
                        .limit(1))
                .map(node -> Placement.Host.of(node, Stream.empty()))
                .toList();
        return pods.stream()
                .allMatch(pod ->
                        others.stream().anyMatch(host -> evidence.placement().suits(host, pod)));
    }
}
