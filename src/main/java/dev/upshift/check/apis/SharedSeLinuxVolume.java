package dev.upshift.check.apis;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.Subject;
import dev.upshift.check.ControlPlaneMove;
import dev.upshift.check.Evidence;
import dev.upshift.check.Rule;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.RuleId;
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
public final class SharedSeLinuxVolume extends Rule {

    /** Volumes are labelled by mount option wherever their driver can: first single-pod ones, then all. */
    private static final KubeVersion FOR_ALL_VOLUMES = new KubeVersion(1, 37);

    public SharedSeLinuxVolume() {
        super(Subject.APIS.rule(
                RuleId.SELINUX_SHARED_VOLUME,
                "From 1.37, on SELinux nodes, pods that share a volume but have different SELinux labels or"
                        + " privileges stay in ContainerCreating.",
                "Give the pods the same SELinux label, or set seLinuxChangePolicy: Recursive."));
    }

    @Override
    public Stream<Finding> beforeUpgrade(ControlPlaneMove move, Evidence evidence) {
        Stream<FeatureUsage> drivers = evidence.inventory().traits(FeatureUsage.Kind.SELINUX_MOUNT_DRIVER);
        if (!move.to().equals(FOR_ALL_VOLUMES) || drivers.findAny().isEmpty()) {
            return Stream.empty();
        }
        Map<ObjectRef, List<Pod>> users = new TreeMap<>();
        for (Pod pod : evidence.snapshot().kubernetes().pods()) {
            for (String claim : pod.isActive() ? pod.spec().claims() : List.<String>of()) {
                users.computeIfAbsent(
                                ObjectKind.PERSISTENT_VOLUME_CLAIM.named(pod.namespace(), claim),
                                unused -> new ArrayList<>())
                        .add(pod);
            }
        }
        return users.entrySet().stream()
                .filter(claim -> claim.getValue().size() > 1
                        && claim.getValue().stream().anyMatch(pod -> pod.spec().has(PodSpec.Mark.SELINUX_LABEL)))
                .map(claim -> shared(claim.getKey(), claim.getValue()));
    }

    private static Finding shared(ObjectRef claim, List<Pod> pods) {
        String names = Words.some(pods.stream().map(Pod::name).toList());
        return Finding.warning(RuleId.SELINUX_SHARED_VOLUME)
                .about(claim)
                .at(FOR_ALL_VOLUMES)
                .saying(
                        "%s is shared by %s, of which some set an SELinux label.".formatted(claim, names),
                        "Give the pods the same SELinux label, or set seLinuxChangePolicy: Recursive.");
    }
}
