package dev.upshift.observe;

import dev.upshift.model.Snapshot;
import dev.upshift.model.Target;
import dev.upshift.model.aws.Cluster;
import dev.upshift.port.Ports;
import java.time.Instant;
import java.util.function.Supplier;

/**
 * Takes snapshots of one cluster. A source that cannot be read is listed as unread and the rest is still read; only a
 * cluster that cannot be described, or credentials that ran out, end the attempt.
 */
public final class Observer {
    private final Ports ports;
    private final Target target;
    private final UpdateHistory history;

    private enum Depth {
        EKS_ONLY,
        PRESENT,
        WITH_OFFERINGS
    }

    public Observer(Ports ports, Target target) {
        this.ports = ports;
        this.target = target;
        this.history = new UpdateHistory(ports.eks());
    }

    /** Everything, as planning needs it. */
    public Snapshot snapshot() {
        return read(Depth.WITH_OFFERINGS);
    }

    /** The cluster as it is now, without what it could move to. */
    public Snapshot present() {
        return read(Depth.PRESENT);
    }

    /** Only {@link Snapshot#eks()}, which costs nothing on the API server. */
    public Snapshot eksOnly() {
        return read(Depth.EKS_ONLY);
    }

    public UpdateHistory history() {
        return history;
    }

    private Snapshot read(Depth depth) {
        Instant takenAt = ports.clock().now();
        Cluster cluster = ports.eks().cluster();
        try (Reads reads = new Reads()) {
            EksReader eksReader = new EksReader(ports, history, reads);
            if (depth == Depth.EKS_ONLY) {
                Snapshot.Eks eks = eksReader.read(cluster);
                return new Snapshot(
                        takenAt,
                        target,
                        eks,
                        OfferingsReader.NOTHING,
                        CapacityReader.NOTHING,
                        KubernetesReader.NOTHING,
                        reads.unread());
            }
            Supplier<Snapshot.Kubernetes> objects = reads.later(new KubernetesReader(ports.kube(), reads)::read);
            Snapshot.Eks eks = eksReader.read(cluster);
            Snapshot.Kubernetes kubernetes = objects.get();
            Supplier<Snapshot.Offerings> offerings = depth == Depth.WITH_OFFERINGS
                    ? reads.later(() -> new OfferingsReader(ports, reads).read(eks, kubernetes.defaultAddons()))
                    : () -> OfferingsReader.NOTHING;
            Snapshot.Capacity capacity = new CapacityReader(ports.ec2(), reads).read(eks, kubernetes.nodes());
            return new Snapshot(takenAt, target, eks, offerings.get(), capacity, kubernetes, reads.unread());
        }
    }
}
