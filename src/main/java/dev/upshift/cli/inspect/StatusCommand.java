package dev.upshift.cli.inspect;

import dev.upshift.app.Connection;
import dev.upshift.app.RestoreCommand;
import dev.upshift.cli.support.Subcommand;
import dev.upshift.cli.support.TargetOptions;
import dev.upshift.model.ExitCode;
import dev.upshift.model.Target;
import dev.upshift.report.StatusText;
import dev.upshift.run.ClusterStatus;
import dev.upshift.store.DocumentKind;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "status",
        description = "Show versions, running updates, the lock and the unfinished plan.",
        footer = "  upshift status --cluster shop")
public final class StatusCommand extends Subcommand {
    @Mixin
    private TargetOptions target;

    @Override
    public ExitCode run() {
        ClusterStatus status = target.saved()
                .map(saved -> ClusterStatus.of(saved, restoreCommand(saved.target())))
                .orElseGet(this::readCluster);
        print(DocumentKind.STATUS, status, style -> StatusText.render(status, style));
        boolean complete = status.unread().stream().allMatch(ClusterStatus.NO_LOCK_IN_SNAPSHOT::equals);
        return complete ? ExitCode.OK : ExitCode.UNREAD;
    }

    private ClusterStatus readCluster() {
        try (Connection connection = target.connect(Connection.Intent.READ)) {
            return ClusterStatus.of(
                    connection.observer().present(), connection.ports(), restoreCommand(connection.target()));
        }
    }

    private String restoreCommand(Target cluster) {
        return RestoreCommand.of(cluster, target.route(), repeatedFlags().toRestore());
    }
}
