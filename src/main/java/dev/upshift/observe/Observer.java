package dev.upshift.observe;

import dev.upshift.catalog.Catalog;
import dev.upshift.model.Source;
import dev.upshift.model.Target;
import dev.upshift.model.UnreadableSource;
import dev.upshift.model.Version;
import dev.upshift.model.aws.Cluster;
import dev.upshift.model.kube.Inventory;
import dev.upshift.model.release.Part;
import dev.upshift.model.release.Release;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.model.snapshot.SnapshotDetails;
import dev.upshift.port.ReadPorts;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes snapshots of one cluster. A source that cannot be read is listed as unreadable and the rest is still read; only
 * a cluster that cannot be described, or credentials that ran out, end the attempt.
 */
public final class Observer {
    private final ReadPorts ports;
    private final Target target;
    private final UpdateHistory history;
    private final Map<String, Version> pins;

    private enum Depth {
        EKS_ONLY,
        WITHOUT_CAPACITY,
        PRESENT,
        WITH_OFFERINGS
    }

    public Observer(ReadPorts ports, Target target) {
        this(ports, target, Map.of());
    }

    private Observer(ReadPorts ports, Target target, Map<String, Version> pins) {
        this.pins = pins;
        this.ports = ports;
        this.target = target;
        this.history = new UpdateHistory(ports.eks());
    }

    /** Returns an observer that also checks whether the pinned add-on versions accept the configuration values. */
    public Observer pinning(Settings settings, @Nullable Release release) {
        Map<String, Version> pinned = new HashMap<>(settings.addons().pins());
        if (release != null) {
            release.all(Part.ADDON)
                    .forEach(entry ->
                            entry.version().asVersion().ifPresent(version -> pinned.put(entry.name(), version)));
        }
        return new Observer(ports, target, pinned);
    }

    /** As {@link #pinning}, for more versions. */
    public Observer alsoPinning(Map<String, Version> more) {
        Map<String, Version> pinned = new HashMap<>(pins);
        pinned.putAll(more);
        return new Observer(ports, target, pinned);
    }

    /** Everything, as planning needs it. */
    public Snapshot wholeSnapshot(Catalog catalog) {
        Snapshot snapshot = snapshot(catalog);
        if (!snapshot.essentialUnread().isEmpty()) {
            return snapshot;
        }
        try (Reads reads = Reads.of(ports)) {
            return snapshot.with(new SnapshotDetailsReader(ports, reads, catalog).read(snapshot));
        }
    }

    /** All but the {@link SnapshotDetails}. */
    public Snapshot snapshot() {
        return snapshot(Catalog.bundled());
    }

    public Snapshot snapshot(Catalog catalog) {
        Snapshot snapshot = read(Depth.WITH_OFFERINGS, catalog);
        Optional<UnreadableSource> silence = snapshot.unreadOf(Source.Type.SERVER_VERSION).stream()
                .filter(unread -> unread.permission() == null)
                .findFirst();
        if (silence.isEmpty()) {
            return snapshot.with(inventory(List.of(Inventory.Part.values())));
        }
        // The server is unreachable, so do not wait for every other read to time out too.
        Inventory.Builder nothing = new Inventory.Builder();
        Stream.of(Inventory.Part.values())
                .forEach(part -> nothing.add(
                        new UnreadableSource(part.source(), silence.get().reason(), null)));
        return snapshot.with(nothing.build());
    }

    public Inventory inventory(List<Inventory.Part> parts) {
        try (Reads reads = Reads.of(ports)) {
            Inventory.Builder all = new Inventory.Builder();
            reads.each(
                            parts,
                            part -> reads
                                    .attempt(part.source(), () -> ports.kube().inventory(part))
                                    .stream())
                    .forEach(all::addAll);
            reads.unread().forEach(all::add);
            return all.build();
        }
    }

    /** The cluster as it is now, without its inventory or what it could move to. */
    public Snapshot present() {
        return read(Depth.PRESENT, Catalog.bundled());
    }

    /** As {@link #present}, without the subnets, instance types and quotas, which take many calls. */
    public Snapshot withoutCapacity() {
        return read(Depth.WITHOUT_CAPACITY, Catalog.bundled());
    }

    /** Enough to tell every version that the cluster runs. */
    public Snapshot versions() {
        return present().with(inventory(List.of(Inventory.Part.HELM_RELEASES)));
    }

    /** Only {@link Snapshot#eks()}, which costs nothing on the API server. */
    public Snapshot eksOnly() {
        return read(Depth.EKS_ONLY, Catalog.bundled());
    }

    public UpdateHistory history() {
        return history;
    }

    private Snapshot read(Depth depth, Catalog catalog) {
        Instant takenAt = ports.clock().now();
        Cluster cluster = ports.eks().cluster();
        try (Reads reads = Reads.of(ports)) {
            EksReader eksReader = new EksReader(ports, history, reads);
            if (depth == Depth.EKS_ONLY) {
                Snapshot.Eks eks = eksReader.read(cluster).eks();
                return new Snapshot(
                        takenAt,
                        target,
                        eks,
                        OfferingsReader.NOTHING,
                        CapacityReader.NOTHING,
                        KubernetesReader.NOTHING,
                        Inventory.EMPTY,
                        reads.unread(),
                        null);
            }
            Supplier<Snapshot.Kubernetes> objects = reads.later(new KubernetesReader(ports.kube(), reads)::read);
            EksReader.Answer answer = eksReader.read(cluster);
            Snapshot.Eks eks = answer.eks();
            Snapshot.Kubernetes kubernetes = objects.get();
            Supplier<Snapshot.Offerings> offerings = depth == Depth.WITH_OFFERINGS
                    ? reads.later(() -> new OfferingsReader(
                                    ports, reads, new AddonValuesReader(ports.eks(), reads, catalog, pins))
                            .read(answer, kubernetes.defaultAddons()))
                    : () -> OfferingsReader.NOTHING;
            Snapshot.Capacity capacity = depth == Depth.WITHOUT_CAPACITY
                    ? CapacityReader.NOTHING
                    : CapacityReader.read(ports, reads, eks, kubernetes);
            Snapshot.Offerings offered = offerings.get();
            return new Snapshot(
                    takenAt, target, eks, offered, capacity, kubernetes, Inventory.EMPTY, reads.unread(), null);
        }
    }
}
