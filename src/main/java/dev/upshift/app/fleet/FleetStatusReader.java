package dev.upshift.app.fleet;

import dev.upshift.app.CommandContext;
import dev.upshift.app.Connection;
import dev.upshift.aws.AwsRegion;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.LeftBehind;
import dev.upshift.model.Source;
import dev.upshift.model.Target;
import dev.upshift.model.UnreadableSource;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.aws.ClusterVersion;
import dev.upshift.model.fleet.Fleet;
import dev.upshift.model.fleet.FleetStatus;
import dev.upshift.model.kube.Node;
import dev.upshift.observe.ClusterSummary;
import dev.upshift.port.EksPort;
import dev.upshift.port.PortException;
import dev.upshift.port.Ports;
import dev.upshift.run.lock.LeaseNote;
import dev.upshift.run.lock.LeaseNotes;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a fleet's status. */
public final class FleetStatusReader implements AutoCloseable {
    private final CommandContext context;
    private final boolean readsKubelets;
    private final Map<Fleet.Scope, AwsRegion> regions = new ConcurrentHashMap<>();
    private final Map<Fleet.Scope, CompletableFuture<List<ClusterVersion>>> calendars = new ConcurrentHashMap<>();
    private final Map<String, List<UnreadableSource>> unread = new ConcurrentHashMap<>();

    /** @param readsKubelets also asks each API server, and so sees the nodes that are in no managed group */
    public FleetStatusReader(CommandContext context, boolean readsKubelets) {
        this.context = context;
        this.readsKubelets = readsKubelets;
    }

    public FleetStatus status(Fleet fleet) {
        Map<String, FleetStatus.Row> rows = (readsKubelets ? Fanout.HEAVY : Fanout.LIGHT)
                .each(
                        fleet.members(),
                        member -> read(member, fleet.waveOf(member).name()),
                        (member, problem) -> {
                            unread.put(member.name(), List.of(Members.unreachable(member, problem)));
                            return FleetStatus.Row.unknown(
                                    member.name(), fleet.waveOf(member).name());
                        });
        return FleetStatus.of(
                List.copyOf(rows.values()),
                rows.keySet().stream()
                        .flatMap(name -> unread.getOrDefault(name, List.of()).stream())
                        .toList());
    }

    private FleetStatus.Row read(Fleet.Member member, String wave) {
        if (member.target() instanceof Target.Eks target && !readsKubelets) {
            EksPort eks = regions.computeIfAbsent(member.scope().orElseThrow(), AwsRegion::new)
                    .eks(target.name());
            return rowOf(
                    member,
                    wave,
                    eks,
                    Instant.now(),
                    List::of,
                    summary -> summary.groupsAtZero() ? changesIn(() -> connectForNote(member)) : Optional.empty());
        }
        try (Connection connection = Members.connect(member, Connection.Intent.READ)) {
            Ports ports = connection.ports();
            return rowOf(
                    member,
                    wave,
                    ports.eks(),
                    ports.clock().now(),
                    ports.kube()::nodes,
                    summary -> changesIn(() -> LeaseNotes.read(ports)));
        }
    }

    private FleetStatus.Row rowOf(
            Fleet.Member member,
            String wave,
            EksPort eks,
            Instant now,
            Supplier<List<Node>> nodes,
            Function<ClusterSummary, Optional<List<LeftBehind.Change>>> readChanges) {
        Supplier<List<ClusterVersion>> calendar = calendarOf(member, eks);
        ClusterSummary summary = ClusterSummary.at(eks, now);
        List<UnreadableSource> missing = new ArrayList<>(summary.unread());
        List<KubeVersion> kubelets =
                new ArrayList<>(Stream.ofNullable(summary.oldestGroup()).toList());
        try {
            nodes.get().forEach(node -> kubelets.add(node.kubelet()));
        } catch (PortException e) {
            missing.add(e.asUnread(Source.of(Source.Type.NODES)));
        }
        unread.put(
                member.name(),
                missing.stream().map(one -> Members.of(member, one)).toList());

        KubeVersion version = summary.cluster().version();
        boolean skewIsKnown = missing.stream().allMatch(one -> one.source().type() == Source.Type.UPDATES);
        Integer skew = skewIsKnown
                ? kubelets.stream()
                        .mapToInt(kubelet -> kubelet.minorsBehind(version))
                        .max()
                        .orElse(0)
                : null;
        ClusterVersion dates = Stream.concat(
                        calendar.get().stream(), context.catalog().calendar().clusterVersions().stream())
                .filter(known -> known.version().equals(version) && known.standardSupportEnds() != null)
                .findFirst()
                .orElse(ClusterVersion.withoutDates(version));
        FleetStatus.Support support = supportOn(context.today(member.target(), now), dates);
        Optional<List<LeftBehind.Change>> changes = readChanges.apply(summary);
        return new FleetStatus.Row(
                member.name(),
                wave,
                summary.cluster().arn(),
                version,
                skew,
                support,
                dates.standardSupportEnds(),
                dates.extendedSupportEnds(),
                costOf(support),
                summary.rollbackDeadline(),
                summary.groupsAtZero() ? true : null,
                changes.flatMap(found -> LeftBehind.of(found, Members.restoreCommand(member, List.of())))
                        .orElse(null),
                changes.isEmpty() ? true : null,
                summary.amis());
    }

    /** EKS alone cannot say why a cluster has no nodes, so only then is its API server asked too. */
    private static LeaseNote connectForNote(Fleet.Member member) {
        try (Connection connection = Members.connect(member, Connection.Intent.READ)) {
            return LeaseNotes.read(connection.ports());
        }
    }

    /** A role that may only read EKS still gets the fleet's status, in which the node groups show the outage. */
    private static Optional<List<LeftBehind.Change>> changesIn(Supplier<LeaseNote> read) {
        try {
            return Optional.of(read.get().changes());
        } catch (UpshiftException unread) {
            return Optional.empty();
        }
    }

    /** AWS's own dates win, and are asked for once in each Region. Where it does not answer, the catalog's serve. */
    private Supplier<List<ClusterVersion>> calendarOf(Fleet.Member member, EksPort eks) {
        return member.scope()
                .<Supplier<List<ClusterVersion>>>map(scope -> calendars.computeIfAbsent(
                        scope,
                        unused -> CompletableFuture.supplyAsync(
                                        eks::clusterVersions, task -> new Thread(task, "upshift-calendar").start())
                                .exceptionally(failure -> List.of()))::join)
                .orElse(eks::clusterVersions);
    }

    private static FleetStatus.Support supportOn(LocalDate today, ClusterVersion dates) {
        if (dates.standardSupportEnds() == null) {
            return FleetStatus.Support.UNKNOWN;
        }
        if (today.isBefore(dates.standardSupportEnds())) {
            return FleetStatus.Support.STANDARD;
        }
        return dates.extendedSupportEnds() == null || today.isBefore(dates.extendedSupportEnds())
                ? FleetStatus.Support.EXTENDED
                : FleetStatus.Support.ENDED;
    }

    private @Nullable BigDecimal costOf(FleetStatus.Support support) {
        return switch (support) {
            case STANDARD -> BigDecimal.ZERO;
            case EXTENDED, ENDED ->
                context.catalog().calendar().dollarsPerHour().extendedSurchargePerMonth();
            case UNKNOWN -> null;
        };
    }

    @Override
    public void close() {
        regions.values().forEach(AwsRegion::close);
    }
}
