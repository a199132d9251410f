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
import java.util.List;
import java.util.stream.Stream;

/** Finds nodes that may use cgroup v1. A Node has no field for its cgroup version, so the operating system is used. */
@AutoService(Explained.class)
public final class CgroupV1 implements Rule {
    private static final String ID = "cgroup-v1";
    private static final KubeVersion REFUSED = new KubeVersion(1, 35);

    @Override
    public List<RuleBook.Entry> explanations() {
        return List.of(Subject.VERSIONS.rule(
                ID,
                "From 1.35 the kubelet does not start on cgroup v1. A Node object does not report its"
                        + " cgroup version, so Upshift infers it from the operating system.",
                "Check the image, and switch it to cgroup v2."));
    }

    @Override
    public Stream<Finding> beforeHop(ControlPlaneMove hop, Evidence evidence) {
        return !hop.to().equals(REFUSED)
                ? Stream.empty()
                : OwnImages.where(evidence, CgroupV1::isSuspect)
                        .map(set -> Finding.warning(ID)
                                .about(set.ref())
                                .at(REFUSED)
                                .saying(
                                        "The image of %s may use cgroup v1, on which a kubelet of %s does not start."
                                                .formatted(set, REFUSED),
                                        "On a node, 'stat -fc %T /sys/fs/cgroup' must say cgroup2fs. Also"
                                                + " remove the kubelet flag --pod-infra-container-image, which "
                                                + REFUSED + " removes."));
    }

    private static boolean isSuspect(Node node) {
        return !node.osImage().startsWith("Amazon Linux 2023")
                && !node.osImage().startsWith("Bottlerocket")
                && !node.osImage().startsWith("Windows");
    }
}
