package dev.upshift.check.moves;

import dev.upshift.check.Evidence;
import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.RuleId;
import dev.upshift.model.Severity;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.PodSpec;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Checks that a node group can run the pods that move to it from Fargate. */
public record TargetGroupFit(Nodegroup group, Evidence evidence) {
    private static final String FARGATE_ARCHITECTURE = "amd64";

    /** @param templates what each workload that moves would make next, with its edit applied */
    public List<Finding> judge(List<Pod> templates) {
        List<Node> nodes = evidence.nodesOf(NodeSet.nodegroup(group.name()));

        List<Pod> arriving = templates.stream().flatMap(this::podsYetToMove).toList();
        if (nodes.stream().noneMatch(node -> node.ready() && !node.cordoned())) {
            return List.of(Finding.blocker(RuleId.TARGET_TOO_SMALL)
                    .about(group.ref())
                    .saying(
                            "Node group %s has no Ready node, and %d pods are to move there."
                                    .formatted(group.name(), arriving.size()),
                            "Scale it to at least 1 node. Then plan again to see whether more are needed."));
        }
        FitResult room = new FitResult(evidence, "node group " + group.name(), Severity.BLOCKER);
        nodes.forEach(room::add);
        List<Finding> found = room.take(arriving, group.ref());
        templates.stream().filter(pod -> !room.suits(pod)).map(room::unsuited).forEach(found::add);
        architecture(nodes).ifPresent(found::add);
        addresses(arriving, room.missingNodes()).ifPresent(found::add);
        return found;
    }

    /** A running pod's requests include those of injected sidecars. */
    private Stream<Pod> podsYetToMove(Pod template) {
        ObjectRef ref = template.controllerOrSelf();
        List<Pod> running = evidence.podsOf(ref);
        long arrived = running.stream()
                .filter(pod -> pod.node() != null && pod.spec().has(PodSpec.Mark.AVOIDS_FARGATE))
                .count();
        int desired = evidence.workload(ref)
                .map(workload -> workload.replicas().desired())
                .orElse(0);
        PodSpec edited = template.spec();
        Pod next = running.stream()
                .findFirst()
                .map(pod -> pod.spec().withPlacement(edited.nodeTerms(), edited.marks()))
                .map(spec -> template.with(template.labels(), spec))
                .orElse(template);
        return Collections.nCopies((int) Math.max(0, desired - arrived), next).stream();
    }

    private Optional<Finding> architecture(List<Node> nodes) {
        return nodes.stream()
                .flatMap(node -> node.label(Node.ARCHITECTURE_LABEL).stream())
                .filter(architecture -> !architecture.equals(FARGATE_ARCHITECTURE))
                .findFirst()
                .map(
                        architecture -> Finding.blocker(RuleId.ARCHITECTURE_DIFFERS)
                                .about(group.ref())
                                .saying(
                                        "Fargate runs %s images, and node group %s is %s."
                                                .formatted(FARGATE_ARCHITECTURE, group.name(), architecture),
                                        "Choose another node group. If every image is built for both architectures, ignore this finding in the settings."));
    }

    private Optional<Finding> addresses(List<Pod> arriving, int missingNodes) {
        return evidence.subnetRoomOf(group)
                .shortageFor(arriving, missingNodes)
                .map(shortage -> Finding.blocker(RuleId.TARGET_ADDRESSES)
                        .about(group.ref())
                        .saying(
                                "The pods that move to node group %s need more IP addresses than its nodes can get. %s"
                                        .formatted(group.name(), shortage),
                                "Free up IP addresses in those subnets, or choose a node group with other subnets."));
    }
}
