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
        description = "Free the lock of a run that is dead. The next apply would do so too, after a wait.",
        footer = "  upshift unlock --cluster shop")
public final class UnlockCommand extends Subcommand {
    @Mixin
    private TargetOptions target;

    @Option(
            names = {"-y", "--yes"},
            description = "Consent without being asked.")
    private boolean yes;

    @Override
    public ExitCode run() {
        String message;
        try (Connection connection = target.connect(Connection.Intent.CHANGE)) {
            UnlockService unlocking = new UnlockService(connection.ports().lease());
            message = unlocking.holder().map(lock -> free(unlocking, lock)).orElse("The lock is free already.");
        }
        print(new Result(message));
        return ExitCode.OK;
    }

    private String free(UnlockService unlocking, ClusterStatus.Lock lock) {
        if (!yes) {
            requireConsent(
                    "The lock is " + StatusText.describe(lock) + ". If that run is alive, it will stop. Free it?");
        }
        unlocking.free(lock.holder());
        return "Freed the lock of " + lock.holder() + ". Updates that EKS has begun go on.";
    }
}
