package dev.upshift.cli.inspect;

import dev.upshift.app.CheckService;
import dev.upshift.app.CommandContext;
import dev.upshift.app.Connection;
import dev.upshift.cli.support.FindingsSubcommand;
import dev.upshift.cli.support.TargetOptions;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.aws.Cluster;
import dev.upshift.observe.Observer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "check",
        description =
                "Find what would break or block an upgrade, for every minor version up to the target. Only reads, and tries the health checks and verification hooks of the settings.",
        footer = "  upshift check --cluster shop --to 1.36")
public final class CheckCommand extends FindingsSubcommand {
    @Mixin
    private TargetOptions target;

    @Option(
            names = "--to",
            paramLabel = "VERSION",
            description = "The target Kubernetes version (default: the next minor version).")
    private @Nullable KubeVersion to;

    @Option(
            names = "--rollback",
            description = "Check a rollback to the previous minor version, and show when the rollback window ends.")
    private boolean rollback;

    @Override
    public Report find() {
        if (rollback && to != null) {
            throw UpshiftException.usage(
                    "A rollback always goes to the previous minor version.", "Give --to or --rollback, not both.");
        }
        CommandContext context = root().context();
        return target.read(saved -> report(new CheckService(context, saved), null), connection -> {
            Observer observer = connection.observer().pinning(context.settings(), null);
            return report(new CheckService(context, observer.wholeSnapshot(context.catalog())), connection);
        });
    }

    /** @param connection missing for a saved snapshot */
    private Report report(CheckService checking, @Nullable Connection connection) {
        Cluster cluster = checking.snapshot().cluster();
        if (rollback) {
            return new Report(
                    "Rollback readiness of %s, from %s to %s"
                            .formatted(
                                    cluster.name(),
                                    cluster.version(),
                                    cluster.version().previous()),
                    checking.checkRollback());
        }
        KubeVersion version = checking.target(to);
        return new Report(
                "Readiness of %s, from %s to %s".formatted(cluster.name(), cluster.version(), version),
                connection == null ? checking.check(version) : checking.check(version, connection));
    }
}
