package dev.upshift.app;

import static java.util.Objects.requireNonNull;

import dev.upshift.check.Evidence;
import dev.upshift.check.Goals;
import dev.upshift.check.rules.Rules;
import dev.upshift.check.versions.ReleaseDrift;
import dev.upshift.model.Finding;
import dev.upshift.model.Findings;
import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.Words;
import dev.upshift.model.aws.Cluster;
import dev.upshift.model.kube.Inventory;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.release.Release;
import dev.upshift.model.settings.RunSettings;
import dev.upshift.model.settings.Timeout;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.plan.Action;
import dev.upshift.plan.Goal;
import dev.upshift.plan.Origin;
import dev.upshift.plan.SavedPlan;
import dev.upshift.port.Clock;
import dev.upshift.port.Probes;
import dev.upshift.run.step.api.HookEnvironment;
import dev.upshift.run.step.api.Inspection;
import dev.upshift.run.step.api.WaitTimer;
import dev.upshift.run.step.verify.Verification;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Implements the {@code verify} command. It checks the cluster against a plan's goals and baseline or, without a plan,
 * checks only its current state.
 *
 * @param stage the plan's stage to verify; the last one unless one is named
 */
public record VerifyService(
        CommandContext context,
        @Nullable SavedPlan saved,
        @Nullable String stage,
        @Nullable Release release) {
    public VerifyService(CommandContext context, @Nullable SavedPlan saved, @Nullable String stage) {
        this(context, saved, stage, null);
    }

    /**
     * Waits, up to the settle timeout, only while pods are starting: anything else is reported at once.
     *
     * @param onWait told what is being waited for
     */
    public Findings verify(Connection connection, Duration pollInterval, Consumer<String> onWait) {
        Clock clock = connection.ports().clock();
        WaitTimer patience = new WaitTimer(clock, settings().timeout(Timeout.SETTLE));
        try (LocalProbes probes = new LocalProbes(connection.isSandbox())) {
            while (true) {
                Snapshot snapshot = connection.observer().present();
                List<Finding> findings = round(snapshot, probes, () -> clock.sleep(pollInterval));
                List<Finding> blockers =
                        findings.stream().filter(Finding::blocks).toList();
                boolean settling = !blockers.isEmpty()
                        && blockers.stream().allMatch(Finding::mayPass)
                        && snapshot.kubernetes().pods().stream().anyMatch(Pod::isStarting);
                if (!settling || patience.hasRunOut()) {
                    return withDrift(
                            findings,
                            release == null
                                    ? snapshot
                                    : snapshot.with(
                                            connection.observer().inventory(List.of(Inventory.Part.HELM_RELEASES))));
                }
                onWait.accept(Words.first(blockers));
                clock.sleep(pollInterval);
            }
        }
    }

    /** Health URLs and hooks speak of the present, so a saved snapshot is judged without them. */
    public Findings verify(Snapshot snapshot) {
        Evidence evidence = evidenceOf(snapshot);
        return withDrift(
                settings().applyIgnores(Rules.afterwards(goals(evidence), evidence), evidence.today()), snapshot);
    }

    private Findings withDrift(List<Finding> health, Snapshot snapshot) {
        Evidence evidence = evidenceOf(snapshot);
        List<Finding> drift = release == null
                ? List.of()
                : settings().applyIgnores(ReleaseDrift.of(release, evidence).toList(), evidence.today());
        return new Findings(Stream.concat(health.stream(), drift.stream()).toList(), snapshot.unread());
    }

    private List<Finding> round(Snapshot snapshot, Probes probes, Runnable pause) {
        Evidence evidence = evidenceOf(snapshot);
        Inspection inspection = new Inspection(settings(), probes, context.catalog(), evidence.today());
        Verification verification = new Verification(inspection, goals(evidence), hookEnvironment(snapshot.cluster()));
        Optional<List<Finding>> findings = verification.poll(() -> evidence);
        while (findings.isEmpty()) {
            pause.run();
            findings = verification.poll(() -> evidence);
        }
        return findings.get();
    }

    private Evidence evidenceOf(Snapshot snapshot) {
        if (saved != null) {
            saved.plan().origin().requireSame(snapshot.cluster());
        }
        return new Evidence(
                snapshot,
                context.catalog(),
                context.today(snapshot),
                saved == null ? null : saved.plan().baseline());
    }

    private List<Goal> goals(Evidence evidence) {
        return stageInHand().stream()
                .flatMap(name -> requireNonNull(saved).plan().stepsOf(name).stream())
                .flatMap(step ->
                        step.action() instanceof Action.Verify verify ? Stream.of(verify.goals()) : Stream.empty())
                .findFirst()
                .orElseGet(() -> Goals.level(evidence));
    }

    private Optional<String> stageInHand() {
        List<String> stages = saved == null ? List.of() : saved.plan().stages();
        if (stage != null && !stages.contains(stage)) {
            throw new UpshiftException(
                    Reason.BAD_USAGE,
                    "There is no stage '" + stage + "' to verify.",
                    saved == null
                            ? "Specify the plan with --plan."
                            : "Specify one of: " + String.join(", ", stages) + ".");
        }
        return stage != null ? Optional.of(stage) : stages.stream().reduce((earlier, later) -> later);
    }

    private Map<String, String> hookEnvironment(Cluster cluster) {
        return saved == null
                ? HookEnvironment.of(cluster.name(), Origin.regionOf(cluster.arn()), cluster.version())
                : HookEnvironment.of(saved, stageInHand().orElse(""));
    }

    private RunSettings settings() {
        return saved == null ? context.settings().run() : context.runSettingsFor(saved.plan());
    }
}
