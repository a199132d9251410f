package dev.upshift.cli.support;

import static java.util.Objects.requireNonNull;

import dev.upshift.app.CommandContext;
import dev.upshift.app.Connection;
import dev.upshift.model.Reason;
import dev.upshift.model.Target;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.observe.Observer;
import dev.upshift.store.DocumentKind;
import dev.upshift.store.Documents;
import dev.upshift.store.IoFailures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags that name a cluster, a snapshot or a sandbox. */
public final class TargetOptions {
    private static final String CHOICES = "Give one of --cluster NAME, --snapshot FILE and --sandbox DIR.";

    @Option(names = "--cluster", paramLabel = "NAME", description = "An EKS cluster.")
    private @Nullable String cluster;

    @Mixin
    private AwsOptions aws;

    @Option(
            names = "--kubeconfig",
            paramLabel = "FILE",
            description = "Connect to the API server with this kubeconfig, for example through a tunnel.")
    private @Nullable Path kubeconfig;

    @Option(names = "--context", paramLabel = "NAME", description = "The context in the kubeconfig.")
    private @Nullable String kubeContext;

    @Option(names = "--snapshot", paramLabel = "FILE", description = "Use a saved snapshot instead of a cluster.")
    private @Nullable Path snapshot;

    @Option(
            names = "--sandbox",
            paramLabel = "DIR",
            description = "Use a sandbox (a simulated cluster) instead of a cluster.")
    private @Nullable Path sandbox;

    /** The snapshot that {@code --snapshot} names. */
    public Optional<Snapshot> saved() {
        if (snapshot == null) {
            return Optional.empty();
        }
        requireOneTarget();
        return Optional.of(Documents.read(snapshot, DocumentKind.SNAPSHOT, Snapshot.class));
    }

    /** The saved snapshot, or a new one. */
    public Snapshot snapshot(CommandContext context) {
        return snapshot(observer -> observer.pinning(context.settings(), null).wholeSnapshot(context.catalog()));
    }

    /** The saved snapshot, or a new one with only the parts that the command needs. */
    public Snapshot snapshot(Function<Observer, Snapshot> reading) {
        return read(saved -> saved, connection -> reading.apply(connection.observer()));
    }

    /**
     * Reads the saved snapshot if there is one, and otherwise the cluster.
     *
     * @param planned a plan's own target, which is read if the flags name none
     */
    public <T> T read(
            @Nullable Target planned, Function<Snapshot, T> fromSnapshot, Function<Connection, T> fromCluster) {
        return saved().map(fromSnapshot).orElseGet(() -> {
            try (Connection connection = planned == null || isGiven()
                    ? connect(Connection.Intent.READ)
                    : Connection.to(planned, route(), Connection.Intent.READ)) {
                return fromCluster.apply(connection);
            }
        });
    }

    public <T> T read(Function<Snapshot, T> fromSnapshot, Function<Connection, T> fromCluster) {
        return read(null, fromSnapshot, fromCluster);
    }

    public Connection connect(Connection.Intent intent) {
        requireOneTarget();
        if (cluster != null) {
            return Connection.toCluster(cluster, aws.region(), aws.profile(), aws.roleArn(), route());
        }
        if (sandbox != null) {
            return Connection.to(
                    new Target.SandboxDir(sandbox.toAbsolutePath().normalize().toString()), route(), intent);
        }
        throw UpshiftException.usage(
                "A snapshot is only a saved copy of a cluster's state, and cannot be changed.",
                "Give --cluster NAME or --sandbox DIR.");
    }

    /** Refuses to write over the file that the command reads. */
    public void requireNotInput(@Nullable Path output) {
        try {
            if (output != null && snapshot != null && Files.exists(output) && Files.isSameFile(output, snapshot)) {
                throw UpshiftException.usage(
                        "--save names the snapshot that is being read, which would be lost.", "Save to another file.");
            }
        } catch (IOException e) {
            throw IoFailures.unreadable(requireNonNull(snapshot), Reason.BAD_FILE, e);
        }
    }

    public Connection.KubeRoute route() {
        return new Connection.KubeRoute(kubeconfig, kubeContext);
    }

    public @Nullable String clusterName() {
        return cluster;
    }

    public boolean isSandbox() {
        return sandbox != null;
    }

    public boolean isGiven() {
        return targetsGiven() > 0 || aws.areGiven();
    }

    private void requireOneTarget() {
        if (targetsGiven() != 1) {
            throw UpshiftException.usage(
                    targetsGiven() == 0 ? "No cluster was named." : "More than one cluster was named.", CHOICES);
        }
        if (cluster == null && (aws.areGiven() || !route().equals(Connection.KubeRoute.DIRECT))) {
            throw UpshiftException.usage(
                    "--region, --profile, --role-arn, --kubeconfig and --context apply only to --cluster.",
                    "Leave them out.");
        }
    }

    private long targetsGiven() {
        return Stream.of(cluster, snapshot, sandbox).filter(Objects::nonNull).count();
    }
}
