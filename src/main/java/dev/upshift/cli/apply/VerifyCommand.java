package dev.upshift.cli.apply;

import dev.upshift.app.VerifyService;
import dev.upshift.cli.support.FindingsSubcommand;
import dev.upshift.cli.support.TargetOptions;
import dev.upshift.model.Findings;
import dev.upshift.plan.PlanFile;
import dev.upshift.plan.SavedPlan;
import dev.upshift.plan.StageId;
import dev.upshift.release.ReleaseFile;
import dev.upshift.run.RunOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "verify",
        description =
                "Check that a cluster is healthy and its nodes are at the control plane's version, or that it has reached a plan's goal.",
        footer = "  upshift verify --plan plan.json")
public final class VerifyCommand extends FindingsSubcommand {
    @Mixin
    private TargetOptions target;

    @Option(
            names = "--plan",
            paramLabel = "PLAN",
            description = "Compare with this plan's goals, and with what was healthy before it.")
    private @Nullable Path planFile;

    @Option(
            names = "--stage",
            paramLabel = "STAGE",
            description = "The stage of the plan to verify (default: the last).")
    private @Nullable StageId stage;

    @Option(
            names = "--release",
            paramLabel = "FILE",
            description = "Also report where the cluster differs from this release.")
    private @Nullable Path release;

    @Option(
            names = "--poll-interval",
            paramLabel = "DURATION",
            description = "How often to poll while pods start (default: 10s).")
    private Duration pollInterval = RunOptions.DEFAULT_POLL_INTERVAL;

    @Override
    public Report find() {
        SavedPlan saved = planFile == null ? null : PlanFile.read(planFile);
        VerifyService verifying =
                new VerifyService(root().context(), saved, stage, release == null ? null : ReleaseFile.read(release));
        Set<String> said = new HashSet<>();
        Findings findings = target.read(
                saved == null ? null : saved.plan().target(),
                verifying::verify,
                connection -> verifying.verify(connection, pollInterval, cause -> {
                    if (said.add(cause)) {
                        say("Waiting: " + cause);
                    }
                }));
        return new Report(
                saved == null
                        ? "Verification"
                        : "Verification of the plan to " + saved.plan().title(),
                findings);
    }
}
