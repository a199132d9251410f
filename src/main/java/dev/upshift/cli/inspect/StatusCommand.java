package dev.upshift.cli.inspect;

import dev.upshift.cli.support.Subcommand;
import dev.upshift.cli.support.TargetOptions;
import dev.upshift.model.ExitCode;
import dev.upshift.report.StatusText;
import dev.upshift.run.ClusterStatus;
import dev.upshift.store.DocumentKind;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "status",
        description = "Show versions, AMI ages, running updates, the lock and the unfinished plan.",
        footer = "  upshift status --cluster shop")
public final class StatusCommand extends Subcommand {
    @Mixin
    private TargetOptions target;

    @Override
    public ExitCode run() {
        ClusterStatus status = target.read(
                saved -> ClusterStatus.of(saved, restoreCommand(saved.target(), target)),
                connection -> ClusterStatus.of(
                        connection.observer().withoutCapacity(),
                        connection.ports(),
                        restoreCommand(connection.target(), target)));
        print(DocumentKind.STATUS, status, style -> StatusText.render(status, style));
        boolean complete = status.unread().stream().allMatch(ClusterStatus.NO_LOCK_IN_SNAPSHOT::equals);
        return complete ? ExitCode.OK : ExitCode.UNREAD;
    }
}
