package dev.upshift.cli.apply;

import dev.upshift.app.Connection;
import dev.upshift.app.UnlockService;
import dev.upshift.cli.support.Result;
import dev.upshift.cli.support.Subcommand;
import dev.upshift.cli.support.TargetOptions;
import dev.upshift.model.ExitCode;
import dev.upshift.report.StatusText;
import dev.upshift.run.ClusterStatus;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "unlock",
        description =
                "Release the cluster lock that a crashed run still holds. The next apply would also release it, after a wait.",
        footer = "  upshift unlock --cluster shop")
public final class UnlockCommand extends Subcommand {
    @Mixin
    private TargetOptions target;

    @Option(
            names = {"-y", "--yes"},
            description = "Skip the confirmation prompt.")
    private boolean yes;

    @Override
    public ExitCode run() {
        String message;
        try (Connection connection = target.connect(Connection.Intent.CHANGE)) {
            UnlockService unlocking = new UnlockService(connection.ports().lease());
            message = unlocking.holder().map(lock -> free(unlocking, lock)).orElse("The cluster is not locked.");
        }
        print(new Result(message));
        return ExitCode.OK;
    }

    private String free(UnlockService unlocking, ClusterStatus.Lock lock) {
        if (!yes) {
            requireConsent("The lock is " + StatusText.describe(lock)
                    + ". If that run is still active, it will stop. Release the lock?");
        }
        unlocking.free(lock.holder());
        return "Released the lock held by " + lock.holder() + ". EKS updates that have already started will continue.";
    }
}
