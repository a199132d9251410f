package dev.upshift.cli.support;

import dev.upshift.app.ApplyService;
import dev.upshift.model.UpshiftException;
import dev.upshift.plan.StepId;
import dev.upshift.run.RunOptions;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.Stack;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** The flags that set how far a run goes and how often it polls. */
public final class ExtentOptions {
    @Option(
            names = "--all-stages",
            description =
                    "Run all stages without pausing. After each control plane upgrade, you can roll back only to the version just before it.")
    private boolean allStages;

    @Option(names = "--until", paramLabel = "STEP", description = "Stop once this step is done.")
    private @Nullable StepId until;

    @Option(
            names = "--deadline",
            paramLabel = "TIME",
            description =
                    "Do not start a step or an outage that would end after this time, such as 04:30, 2027-01-31T04:30:00Z, or 2h.")
    private @Nullable Deadline deadline;

    @Option(
            names = "--ignore-windows",
            description =
                    "Start disruptive steps outside the maintenance windows, and during freezes. The journal records this.")
    private boolean ignoreWindows;

    @Option(names = "--abandon", description = "Undo the cluster's temporary changes, and abandon its unfinished plan.")
    private boolean abandon;

    @Option(
            names = "--supersede",
            paramLabel = "ID",
            arity = "0..1",
            parameterConsumer = PlanId.class,
            description = "Replace the cluster's unfinished plan, or only the one with this id.")
    private @Nullable String supersede;

    @Option(
            names = "--poll-interval",
            paramLabel = "DURATION",
            description = "How often to poll for status (default: 10s).")
    private Duration pollInterval = RunOptions.DEFAULT_POLL_INTERVAL;

    @Option(
            names = "--lock-duration",
            paramLabel = "DURATION",
            description = "How long the cluster lock stays valid after a run crashes (default: 60s).")
    private Duration lockDuration = RunOptions.DEFAULT_LOCK_DURATION;

    public RunOptions toOptions(ZonedDateTime now) {
        if (abandon && (allStages || until != null)) {
            throw UpshiftException.usage(
                    "--abandon runs no stage, so --all-stages and --until cannot be used with it.", "Leave one out.");
        }
        RunOptions.Extent forward = allStages ? RunOptions.Extent.ALL_STAGES : RunOptions.Extent.ONE_STAGE;
        RunOptions.Extent extent = abandon ? RunOptions.Extent.ABANDON : forward;
        Instant end = deadline == null ? null : deadline.seenFrom(now);
        RunOptions.Supersede other = supersede == null ? null : new RunOptions.Supersede(supersede);
        String holder = ApplyService.holderName();
        return new RunOptions(extent, until, end, other, pollInterval, lockDuration, holder, ignoreWindows);
    }

    public boolean abandons() {
        return abandon;
    }

    /** Takes the next word only if it looks like an id, so that {@code --supersede plan.json} names the plan. */
    static final class PlanId implements CommandLine.IParameterConsumer {
        @Override
        @SuppressWarnings("JdkObsolete") // picocli's signature
        public void consumeParameters(Stack<String> words, CommandLine.Model.ArgSpec option, CommandSpec command) {
            option.setValue(!words.isEmpty() && words.peek().matches("[0-9a-f]{6,64}") ? words.pop() : "");
        }
    }
}
