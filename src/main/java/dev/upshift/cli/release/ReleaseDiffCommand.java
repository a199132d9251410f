package dev.upshift.cli.release;

import dev.upshift.app.Connection;
import dev.upshift.cli.support.AwsOptions;
import dev.upshift.cli.support.Format;
import dev.upshift.cli.support.NotesOptions;
import dev.upshift.cli.support.PlanFormats;
import dev.upshift.cli.support.Subcommand;
import dev.upshift.model.ExitCode;
import dev.upshift.model.Names;
import dev.upshift.model.Reason;
import dev.upshift.model.Source;
import dev.upshift.model.Target;
import dev.upshift.model.UnreadableSource;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.release.Release;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.policy.CurrentRelease;
import dev.upshift.release.Comparison;
import dev.upshift.release.ReleaseFile;
import dev.upshift.sandbox.SandboxDirectory;
import dev.upshift.store.DocumentKind;
import dev.upshift.store.Documents;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "diff",
        description = "List what differs between two releases, or write release notes.",
        footer = "  upshift release diff v1.yaml v2.yaml --changelogs changelogs")
final class ReleaseDiffCommand extends Subcommand {
    private static final Pattern CLUSTER =
            Pattern.compile("cluster:(?<name>.*)|arn:aws[\\w-]*:eks:(?<region>[\\w-]+):\\d+:cluster/(?<inArn>.+)");

    @Parameters(
            index = "0",
            paramLabel = "FROM",
            description = "A release file, a snapshot, a sandbox's folder, cluster:NAME, or a cluster's ARN.")
    private String from;

    @Parameters(index = "1", paramLabel = "TO", description = "Takes the same forms as FROM.")
    private String to;

    @Mixin
    private NotesOptions notes;

    @Mixin
    private AwsOptions aws;

    @Override
    public Set<Format> formats() {
        return PlanFormats.ALL;
    }

    @Override
    public ExitCode run() {
        Comparison comparison = notes.compare(read(from), read(to), root());
        print(style -> notes.render(comparison, root().format(), style));
        return comparison.unread().isEmpty() ? ExitCode.OK : ExitCode.UNREAD;
    }

    private Comparison.Side read(String operand) {
        Matcher cluster = CLUSTER.matcher(operand);
        if (cluster.matches()) {
            return side(operand, readCluster(cluster));
        }
        Path path = terminal().workingDirectory().resolve(operand);
        if (SandboxDirectory.isOne(path)) {
            return side(
                    operand,
                    snapshotOf(Connection.to(
                            new Target.SandboxDir(path.toString()),
                            Connection.KubeRoute.DIRECT,
                            Connection.Intent.READ)));
        }
        if (Documents.seemsToBe(path, DocumentKind.SNAPSHOT)) {
            return side(operand, Documents.read(path, DocumentKind.SNAPSHOT, Snapshot.class));
        }
        Release release = ReleaseFile.read(path);
        List<UnreadableSource> unread = release.unknown().stream()
                .map(part -> UnreadableSource.of(
                        Source.inFile(operand, null),
                        "Its " + Names.of(part) + " entries could not all be read when it was exported."))
                .toList();
        return new Comparison.Side(Objects.requireNonNullElse(release.name(), operand), release, unread);
    }

    private Snapshot readCluster(Matcher cluster) {
        boolean byName = cluster.group("name") != null;
        Snapshot snapshot = snapshotOf(Connection.toCluster(
                cluster.group(byName ? "name" : "inArn"),
                byName ? aws.region() : cluster.group("region"),
                aws.profile(),
                aws.roleArn(),
                Connection.KubeRoute.DIRECT));
        if (!byName && !snapshot.cluster().arn().equals(cluster.group())) {
            throw new UpshiftException(
                    Reason.WRONG_CLUSTER,
                    "These credentials reach " + snapshot.cluster().arn() + ", not " + cluster.group() + ".",
                    "Export each cluster's release with its own credentials, and compare the files.");
        }
        return snapshot;
    }

    private static Snapshot snapshotOf(Connection connection) {
        try (connection) {
            return connection.observer().versions();
        }
    }

    private Comparison.Side side(String title, Snapshot snapshot) {
        CurrentRelease running = new CurrentRelease(snapshot, root().catalog());
        return new Comparison.Side(title, running.release(), running.unread());
    }
}
