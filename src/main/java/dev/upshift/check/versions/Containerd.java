package dev.upshift.check.versions;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.RuleBook;
import dev.upshift.catalog.Subject;
import dev.upshift.check.ControlPlaneMove;
import dev.upshift.check.Evidence;
import dev.upshift.check.NodeReplacement;
import dev.upshift.check.Rule;
import dev.upshift.check.Situation;
import dev.upshift.model.DefaultAddon;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.PodSpec;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** EKS supports containerd 1.x up to 1.35. Upstream's kubelet refuses it from 1.38. */
@AutoService(Explained.class)
public final class Containerd implements Rule {
    private static final String ID = "containerd-1";
    private static final String SOCKET_ID = "runtime-socket";
    private static final KubeVersion UNSUPPORTED = new KubeVersion(1, 36);

    @Override
    public List<RuleBook.Entry> explanations() {
        return List.of(
                Subject.VERSIONS.rule(
                        ID,
                        "EKS supports containerd 1.x up to 1.35. Only nodes that use a custom image are reported.",
                        "Put containerd 2 into the image."),
                Subject.VERSIONS.rule(
                        SOCKET_ID,
                        "A new node may run containerd 2, which removes the CRI v1alpha2 API that some agents use.",
                        "Check that the agent supports containerd 2."));
    }

    @Override
    public Set<Situation> waivedIn() {
        return Set.of(Situation.OUR_DRAIN);
    }

    @Override
    public Stream<Finding> beforeHop(ControlPlaneMove hop, Evidence evidence) {
        return hop.to().isBefore(UNSUPPORTED)
                ? Stream.empty()
                : OwnImages.where(evidence, Containerd::isOld)
                        .map(set -> Finding.warning(ID)
                                .about(set.ref())
                                .at(UNSUPPORTED)
                                .saying(
                                        "containerd 1.x, which %s runs, is unsupported from %s."
                                                .formatted(set, UNSUPPORTED),
                                        "Make sure that their image for " + UNSUPPORTED + " has containerd 2."));
    }

    /** EKS's AMIs now have containerd 2 for every version, so any node replacement can install it. */
    @Override
    public Stream<Finding> beforeRoll(NodeReplacement roll, Evidence evidence) {
        return evidence.nodesOf(roll.nodes()).stream()
                .filter(Containerd::isOld)
                .flatMap(node -> evidence.podsOn(node).stream())
                .filter(pod -> pod.spec().has(PodSpec.Mark.MOUNTS_RUNTIME_SOCKET))
                .map(Pod::controllerOrSelf)
                .filter(owner -> !owner.equals(DefaultAddon.VPC_CNI.workload()))
                .distinct()
                .map(owner -> Finding.warning(SOCKET_ID)
                        .about(owner)
                        .saying(
                                owner + " mounts the container runtime's socket, and new nodes may run containerd 2.",
                                "Check that it works with containerd 2, which removes the CRI v1alpha2 API."));
    }

    private static boolean isOld(Node node) {
        return node.containerRuntime().startsWith("containerd://1.");
    }
}
