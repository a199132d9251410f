package dev.upshift.check.versions;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.Subject;
import dev.upshift.check.ControlPlaneMove;
import dev.upshift.check.Evidence;
import dev.upshift.check.NodeReplacement;
import dev.upshift.check.Rule;
import dev.upshift.model.DefaultAddon;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.RuleId;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.PodSpec;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds nodes whose image has a container runtime or a cgroup version that a later kubelet does not support. */
@AutoService(Explained.class)
public final class ContainerRuntime extends Rule {
    private static final KubeVersion NEEDS_CGROUP_V2 = new KubeVersion(1, 35);
    /** On EKS. Upstream's kubelet refuses containerd 1.x from 1.38. */
    private static final KubeVersion NEEDS_CONTAINERD_2 = new KubeVersion(1, 36);

    public ContainerRuntime() {
        super(
                waivedIn(Situation.OWN_DRAIN),
                Subject.VERSIONS.rule(
                        RuleId.CONTAINERD_1,
                        "EKS supports containerd 1.x up to 1.35. Only nodes that use a custom image are reported.",
                        "Put containerd 2 into the image."),
                Subject.VERSIONS.rule(
                        RuleId.RUNTIME_SOCKET,
                        "A new node may run containerd 2, which removes the CRI v1alpha2 API that some agents use.",
                        "Check that the agent supports containerd 2."),
                Subject.VERSIONS.rule(
                        RuleId.CGROUP_V1,
                        "From 1.35 the kubelet does not start on cgroup v1. A Node object does not report its"
                                + " cgroup version, so Upshift infers it from the operating system.",
                        "Check the image, and switch it to cgroup v2."));
    }

    @Override
    public Stream<Finding> beforeUpgrade(ControlPlaneMove move, Evidence evidence) {
        if (move.to().equals(NEEDS_CGROUP_V2)) {
            return withCustomImage(evidence, ContainerRuntime::mayUseCgroupV1).map(ContainerRuntime::cgroupV1);
        }
        return move.to().isBefore(NEEDS_CONTAINERD_2)
                ? Stream.empty()
                : withCustomImage(evidence, ContainerRuntime::isOld).map(ContainerRuntime::containerd1);
    }

    private static Finding cgroupV1(NodeSet set) {
        return Finding.warning(RuleId.CGROUP_V1)
                .about(set.ref())
                .at(NEEDS_CGROUP_V2)
                .saying(
                        "The image of %s may use cgroup v1, on which a kubelet of %s does not start."
                                .formatted(set, NEEDS_CGROUP_V2),
                        "On a node, 'stat -fc %T /sys/fs/cgroup' must say cgroup2fs. Also remove the kubelet"
                                + " flag --pod-infra-container-image, which " + NEEDS_CGROUP_V2 + " removes.");
    }

    private static Finding containerd1(NodeSet set) {
        return Finding.warning(RuleId.CONTAINERD_1)
                .about(set.ref())
                .at(NEEDS_CONTAINERD_2)
                .saying(
                        "containerd 1.x, which %s runs, is unsupported from %s.".formatted(set, NEEDS_CONTAINERD_2),
                        "Make sure that their image for " + NEEDS_CONTAINERD_2 + " has containerd 2.");
    }

    /** No update to an EKS-optimized AMI brings a custom image up to date. */
    private static Stream<NodeSet> withCustomImage(Evidence evidence, Predicate<Node> someNode) {
        return evidence.nodeSets().keySet().stream()
                .filter(set -> switch (set.compute()) {
                    case MANAGED ->
                        evidence.groupOf(set)
                                .filter(group -> group.amiType().isCustom())
                                .isPresent();
                    case SELF_MANAGED, HYBRID, KARPENTER -> true;
                    case FARGATE, AUTO_MODE -> false;
                })
                .filter(set -> evidence.nodesOf(set).stream().anyMatch(someNode));
    }

    /** EKS's AMIs now have containerd 2 for every version, so any node replacement can install it. */
    @Override
    public Stream<Finding> beforeReplacement(NodeReplacement update, Evidence evidence) {
        return evidence.nodesOf(update.nodes()).stream()
                .filter(ContainerRuntime::isOld)
                .flatMap(node -> evidence.podsOn(node).stream())
                .filter(pod -> pod.spec().has(PodSpec.Mark.MOUNTS_RUNTIME_SOCKET))
                .map(Pod::controllerOrSelf)
                .filter(owner -> !owner.equals(DefaultAddon.VPC_CNI.workload()))
                .distinct()
                .map(owner -> Finding.warning(RuleId.RUNTIME_SOCKET)
                        .about(owner)
                        .saying(
                                owner + " mounts the container runtime's socket, and new nodes may run containerd 2.",
                                "Check that it works with containerd 2, which removes the CRI v1alpha2 API."));
    }

    private static boolean isOld(Node node) {
        return node.containerRuntime().startsWith("containerd://1.");
    }

    /** A Node has no field for its cgroup version, so the operating system is used. */
    private static boolean mayUseCgroupV1(Node node) {
        return !node.osImage().startsWith("Amazon Linux 2023")
                && !node.osImage().startsWith("Bottlerocket")
                && !node.osImage().startsWith("Windows");
    }
}
