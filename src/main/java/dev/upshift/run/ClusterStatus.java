package dev.upshift.run;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toMap;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.LeftBehind;
import dev.upshift.model.Source;
import dev.upshift.model.UnreadableSource;
import dev.upshift.model.Version;
import dev.upshift.model.aws.Cluster;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.Status;
import dev.upshift.model.aws.Update;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.kube.NodeSets;
import dev.upshift.model.release.NodegroupAmi;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.observe.AmiReader;
import dev.upshift.plan.StageId;
import dev.upshift.plan.StepId;
import dev.upshift.policy.RollbackWindow;
import dev.upshift.port.LeasePort;
import dev.upshift.port.PortException;
import dev.upshift.port.ReadPorts;
import dev.upshift.run.lock.LeaseNote;
import dev.upshift.run.lock.LeaseNotes;
import dev.upshift.run.lock.RecordedChange;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The current state of a cluster, as {@code upshift status} shows it.
 *
 * @param lock missing unless someone holds it
 * @param openBrackets the steps that would undo temporary changes which are still in place
 * @param rollbackDeadline missing unless the last control plane upgrade can still be rolled back
 */
public record ClusterStatus(
        String cluster,
        String arn,
        KubeVersion version,
        Status status,
        List<Nodes> nodes,
        List<InstalledAddon> addons,
        List<Update> runningUpdates,
        @Nullable Lock lock,
        @Nullable UnfinishedPlan unfinishedPlan,
        List<StepId> openBrackets,
        @Nullable Instant rollbackDeadline,
        List<UnreadableSource> unread,
        @Nullable LeftBehind leftBehind) {

    public static final UnreadableSource NO_LOCK_IN_SNAPSHOT =
            new UnreadableSource(Source.of(Source.Type.LOCK), "A snapshot does not say who holds the lock.", null);

    private static final Set<Source.Type> SHOWN = EnumSet.of(
            Source.Type.NODEGROUPS,
            Source.Type.ADDONS,
            Source.Type.UPDATES,
            Source.Type.NODES,
            Source.Type.PODS,
            Source.Type.DEFAULT_ADDONS);

    /** A set of nodes. {@code version}, {@code status} and {@code ami} are present only for a managed node group. */
    public record Nodes(
            NodeSet set,
            int count,
            int ready,
            List<KubeVersion> kubelets,
            @Nullable KubeVersion version,
            @Nullable Status status,
            @Nullable NodegroupAmi ami) {}

    /** An installed add-on. A self-managed add-on has no status, and its version is its image tag. */
    public record InstalledAddon(
            String name,
            boolean managed,
            @Nullable Version version,
            @Nullable Status status) {}

    public record Lock(String holder, Instant renewedAt, Duration duration) {}

    public record UnfinishedPlan(String digest, String title, List<StageId> stages, List<StageId> stagesDone) {}

    public static ClusterStatus of(Snapshot snapshot, ReadPorts ports, String restoreCommand) {
        List<Nodes> nodes = nodesOf(snapshot, AmiReader.read(snapshot, ports.ssm(), ports.ec2()::imageDates));
        try {
            LeasePort.Lease lease = ports.lease().read().orElse(null);
            Lock lock = lease == null ? null : lockIn(lease.content()).orElse(null);
            return of(snapshot, nodes, lock, LeaseNotes.of(lease, ports), List.of(), restoreCommand);
        } catch (PortException e) {
            UnreadableSource unread = e.asUnread(Source.of(Source.Type.LOCK));
            return of(snapshot, nodes, null, LeaseNote.EMPTY, List.of(unread), restoreCommand);
        }
    }

    public static ClusterStatus of(Snapshot saved, String restoreCommand) {
        return of(
                saved,
                nodesOf(saved, AmiReader.of(saved)),
                null,
                LeaseNotes.in(saved),
                List.of(NO_LOCK_IN_SNAPSHOT),
                restoreCommand);
    }

    private static ClusterStatus of(
            Snapshot snapshot,
            List<Nodes> nodes,
            @Nullable Lock lock,
            LeaseNote note,
            List<UnreadableSource> lockUnread,
            String restoreCommand) {
        Stream<UnreadableSource> unread = snapshot.unread().stream()
                .filter(entry -> SHOWN.contains(entry.source().type()));
        Cluster cluster = snapshot.cluster();
        return new ClusterStatus(
                cluster.name(),
                cluster.arn(),
                cluster.version(),
                cluster.status(),
                nodes,
                addonsOf(snapshot),
                snapshot.eks().updates().stream().filter(Update::isRunning).toList(),
                lock,
                note.unfinished()
                        .map(plan -> new UnfinishedPlan(plan.digest(), plan.title(), plan.stages(), plan.stagesDone()))
                        .orElse(null),
                note.brackets().stream().map(RecordedChange::close).toList(),
                RollbackWindow.openUntil(snapshot).orElse(null),
                Stream.concat(unread, lockUnread.stream()).toList(),
                LeftBehind.of(note.changes(), restoreCommand).orElse(null));
    }

    public static Optional<Lock> lockIn(LeasePort.Content lease) {
        return Optional.ofNullable(lease.holder()).map(holder -> new Lock(holder, lease.renewedAt(), lease.duration()));
    }

    private static List<Nodes> nodesOf(Snapshot snapshot, List<NodegroupAmi> amis) {
        Map<NodeSet, List<Node>> sets = new TreeMap<>(
                NodeSets.of(snapshot.kubernetes().nodes(), snapshot.kubernetes().pods()));
        Map<NodeSet, Nodegroup> groups = snapshot.eks().nodegroups().stream()
                .collect(toMap(group -> NodeSet.nodegroup(group.name()), group -> group));
        groups.keySet().forEach(set -> sets.putIfAbsent(set, List.of()));
        List<Nodes> all = new ArrayList<>();
        sets.forEach((set, nodes) -> {
            Optional<Nodegroup> group = Optional.ofNullable(groups.get(set));
            all.add(new Nodes(
                    set,
                    nodes.size(),
                    (int) nodes.stream().filter(Node::ready).count(),
                    nodes.stream().map(Node::kubelet).distinct().sorted().toList(),
                    group.map(Nodegroup::version).orElse(null),
                    group.map(Nodegroup::status).orElse(null),
                    amis.stream()
                            .filter(ami -> set.equals(NodeSet.nodegroup(ami.nodegroup())))
                            .findFirst()
                            .orElse(null)));
        });
        return all;
    }

    private static List<InstalledAddon> addonsOf(Snapshot snapshot) {
        Stream<InstalledAddon> managed = snapshot.eks().addons().stream()
                .map(addon -> new InstalledAddon(addon.name(), true, addon.version(), addon.status()));
        Stream<InstalledAddon> selfManaged = snapshot.selfManagedAddons()
                .map(install -> new InstalledAddon(
                        install.addon().addonName(),
                        false,
                        install.image().version().orElse(null),
                        null));
        return Stream.concat(managed, selfManaged)
                .sorted(comparing(InstalledAddon::name))
                .toList();
    }
}
