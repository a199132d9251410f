package dev.upshift.observe;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.Source;
import dev.upshift.model.aws.AmiRelease;
import dev.upshift.model.aws.AmiType;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.kube.Node;
import dev.upshift.model.release.NodegroupAmi;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.port.SsmPort;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Reads how old the node groups' AMIs are, and whether there are newer ones. A status needs no permission for these calls, so
 * what cannot be read is only unknown.
 */
public final class AmiReader {
    private AmiReader() {}

    private record Kind(AmiType type, KubeVersion version) {}

    /** Makes one SSM call for each AMI type and Kubernetes version, and one EC2 call if some release has no date. */
    public static List<NodegroupAmi> read(
            Snapshot snapshot, SsmPort ssm, Function<Collection<String>, Map<String, Instant>> imageDates) {
        List<Nodegroup> groups = snapshot.eks().nodegroups();
        List<Kind> kinds = groups.stream()
                .filter(group -> !group.amiType().isCustom())
                .map(group -> new Kind(group.amiType(), group.version()))
                .distinct()
                .toList();
        try (Reads reads = new Reads()) {
            List<AmiRelease> newest = reads.eachSource(
                    Source.Type.AMI_RELEASES,
                    kinds,
                    kind -> ssm.recommendedRelease(kind.type(), kind.version()).stream());
            List<NodegroupAmi> amis =
                    of(snapshot, new Snapshot.Offerings(List.of(), List.of(), List.of(), newest, List.of()));
            List<String> undated = amis.stream()
                    .filter(ami -> ami.releasedOn() == null)
                    .flatMap(ami -> imageIds(ami, snapshot))
                    .distinct()
                    .toList();
            Map<String, Instant> dates = undated.isEmpty()
                    ? Map.of()
                    : reads.attempt(Source.of(Source.Type.AMI_RELEASES), () -> imageDates.apply(undated))
                            .orElse(Map.of());
            return amis.stream()
                    .map(ami -> ami.releasedOn() == null ? dated(ami, snapshot, dates) : ami)
                    .toList();
        }
    }

    /** Returns what a saved snapshot shows. */
    public static List<NodegroupAmi> of(Snapshot saved) {
        return of(saved, saved.offerings());
    }

    private static List<NodegroupAmi> of(Snapshot snapshot, Snapshot.Offerings offered) {
        return snapshot.eks().nodegroups().stream()
                .map(group -> NodegroupAmi.of(
                        group,
                        snapshot.takenAt(),
                        offered.newestRelease(group.amiType(), group.version()).orElse(null)))
                .toList();
    }

    /** If the nodes have different AMIs, the oldest counts. */
    private static NodegroupAmi dated(NodegroupAmi ami, Snapshot snapshot, Map<String, Instant> dates) {
        return imageIds(ami, snapshot)
                .flatMap(id -> Stream.ofNullable(dates.get(id)))
                .min(Comparator.naturalOrder())
                .map(created -> ami.dated(LocalDate.ofInstant(created, ZoneOffset.UTC), snapshot.takenAt()))
                .orElse(ami);
    }

    /** EKS reports the ID of a custom AMI. Only the nodes name the ID of any other. */
    private static Stream<String> imageIds(NodegroupAmi ami, Snapshot snapshot) {
        String release = ami.release();
        return release != null && release.startsWith("ami-")
                ? Stream.of(release)
                : snapshot.kubernetes().nodesOf(ami.nodegroup()).stream()
                        .flatMap(node -> node.label(Node.IMAGE_LABEL).stream());
    }
}
