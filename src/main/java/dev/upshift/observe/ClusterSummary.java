package dev.upshift.observe;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.Source;
import dev.upshift.model.UnreadableSource;
import dev.upshift.model.aws.Cluster;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.release.NodegroupAmi;
import dev.upshift.policy.RollbackWindow;
import dev.upshift.port.EksPort;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The few facts of a cluster that a fleet's status shows, from a handful of calls to EKS.
 *
 * @param oldestGroup missing if it has no managed node group whose version EKS knows
 * @param groupsAtZero it has managed node groups, and the desired size of each is zero
 */
public record ClusterSummary(
        Cluster cluster,
        @Nullable KubeVersion oldestGroup,
        boolean groupsAtZero,
        List<NodegroupAmi> amis,
        @Nullable Instant rollbackDeadline,
        List<UnreadableSource> unread) {
    public static ClusterSummary at(EksPort eks, Instant now) {
        Cluster cluster = eks.cluster();
        try (Reads reads = new Reads()) {
            Supplier<List<Update>> updates = reads.start(
                    Source.Type.UPDATES,
                    () -> reads.each(
                            eks.updateIds(UpdateSubject.CLUSTER),
                            id -> Stream.of(eks.update(UpdateSubject.CLUSTER, id))));
            List<Nodegroup> groups = reads.attempt(
                            Source.of(Source.Type.NODEGROUPS),
                            () -> reads.each(eks.nodegroupNames(), name -> eks.nodegroup(name).stream()))
                    .orElse(List.of());
            Optional<KubeVersion> oldest =
                    groups.stream().map(Nodegroup::version).min(Comparator.naturalOrder());
            boolean atZero = !groups.isEmpty()
                    && groups.stream().allMatch(group -> group.scaling().desired() == 0);
            Optional<Instant> deadline = RollbackWindow.deadline(updates.get()).filter(now::isBefore);
            List<NodegroupAmi> amis = groups.stream()
                    .map(group -> NodegroupAmi.of(group, now, null))
                    .toList();
            return new ClusterSummary(
                    cluster, oldest.orElse(null), atZero, amis, deadline.orElse(null), reads.unread());
        }
    }
}
