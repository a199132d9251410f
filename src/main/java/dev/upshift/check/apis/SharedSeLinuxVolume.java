package dev.upshift.check.apis;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.RuleBook;
import dev.upshift.catalog.Subject;
import dev.upshift.check.ControlPlaneMove;
import dev.upshift.check.Evidence;
import dev.upshift.check.Rule;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Words;
import dev.upshift.model.kube.FeatureUsage;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.PodSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

@AutoService(Explained.class)
public final class SharedSeLinuxVolume implements Rule {
    private static final String ID = "selinux-shared-volume";

    /** Volumes are labelled by mount option wherever their driver can: first single-pod ones, then all. */
    private static final KubeVersion FOR_ALL_VOLUMES = new KubeVersion(1, 37);

    @Override
    public List<RuleBook.Entry> explanations() {
        return List.of(Subject.APIS.rule(
                ID,
                "From 1.37, on SELinux nodes, pods that share a volume but have different SELinux labels or"
                        + " privileges stay in ContainerCreating.",
                "Give the pods the same SELinux label, or set seLinuxChangePolicy: Recursive."));
    }

    @Override
    public Stream<Finding> beforeHop(ControlPlaneMove hop, Evidence evidence) {
        if (!hop.to().equals(FOR_ALL_VOLUMES)
                || evidence.inventory()
                        .traits(FeatureUsage.Kind.SELINUX_MOUNT_DRIVER)
                        .findAny()
                        .isEmpty()) {
            return Stream.empty();
        }
        Map<ObjectRef, List<Pod>> users = new TreeMap<>();
        for (Pod pod : evidence.snapshot().kubernetes().pods()) {
            for (String claim : pod.isActive() ? pod.spec().claims() : List.<String>of()) {
                users.computeIfAbsent(
                                ObjectRef.of("PersistentVolumeClaim", pod.namespace(), claim),
                                unused -> new ArrayList<>())
                        .add(pod);
            }
        }
        return users.entrySet().stream()
                .filter(claim -> claim.getValue().size() > 1
                        && claim.getValue().stream().anyMatch(pod -> pod.spec().has(PodSpec.Mark.SELINUX_LABEL)))
                .map(claim -> Finding.warning(ID)
                        .about(claim.getKey())
                        .at(hop.to())
                        .saying(
                                "%s is shared by %s, of which some set an SELinux label."
                                        .formatted(
                                                claim.getKey(),
                                                Words.some(claim.getValue().stream()
                                                        .map(Pod::name)
                                                        .toList())),
                                "Give the pods the same SELinux label, or set seLinuxChangePolicy: Recursive."));
    }
}
