package dev.upshift.app;

import static java.util.Objects.requireNonNull;

import dev.upshift.check.Evidence;
import dev.upshift.check.Goals;
import dev.upshift.check.rules.Rules;
import dev.upshift.check.versions.ReleaseDrift;
import dev.upshift.model.Finding;
import dev.upshift.model.Findings;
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
import dev.upshift.plan.SavedPlan;
import dev.upshift.plan.StageId;
import dev.upshift.port.Clock;
import dev.upshift.port.HealthPort;
import dev.upshift.run.health.UserChecks;
import dev.upshift.run.step.api.HookEnvironment;
import dev.upshift.run.step.api.Inspection;
import dev.upshift.run.step.api.WaitTimer;
import dev.upshift.run.step.verify.Verification;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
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
        @Nullable StageId stage,
        @Nullable Release release) {
    public VerifyService(CommandContext context, @Nullable SavedPlan saved, @Nullable StageId stage) {
        this(context, saved, stage, null);
    }

    /**
     * Passes after a quiet period. A blocker is reported at once, unless pods are starting: those get the settle timeout.
     *
     * @param onWait told what is being waited for
     */
    public Findings verify(Connection connection, Duration pollInterval, Consumer<String> onWait) {
        Clock clock = connection.ports().clock();
        WaitTimer timer = new WaitTimer(clock, settings().timeout(Timeout.SETTLE));
        try (HealthAdapter probes = new HealthAdapter(connection)) {
            Snapshot snapshot = connection.observer().present();
            Verification verification = verificationOf(evidenceOf(snapshot), probes, clock, pollInterval);
            while (true) {
                Verification.Result result = verification.poll(evidenceOf(snapshot));
                if (result instanceof Verification.Passed passed) {
                    return withDrift(passed.findings(), snapshot, connection);
                }
                if (result instanceof Verification.Blocked blocked) {
                    if (!blocked.mayPass()
                            || snapshot.kubernetes().pods().stream().noneMatch(Pod::isStarting)
                            || timer.hasRunOut()) {
                        return withDrift(blocked.findings(), snapshot, connection);
                    }
                    onWait.accept(Words.first(blocked.blockers()));
                } else {
                    onWait.accept(((Verification.Pending) result).why());
                }
                clock.sleep(pollInterval);
                snapshot = connection.observer().present();
            }
        }
    }

    /** Health URLs and hooks speak of the present, so a saved snapshot is judged without them. */
    public Findings verify(Snapshot snapshot) {
        Evidence evidence = evidenceOf(snapshot);
        List<Finding> found = new ArrayList<>(Rules.afterwards(goals(evidence), evidence));
        found.addAll(HealthTrial.notTried(settings()));
        return withDrift(settings().applyIgnores(found, evidence.today()), snapshot);
    }

    private Findings withDrift(List<Finding> health, Snapshot snapshot, Connection connection) {
        return withDrift(
                health,
                release == null
                        ? snapshot
                        : snapshot.with(connection.observer().inventory(List.of(Inventory.Part.HELM_RELEASES))));
    }

    private Findings withDrift(List<Finding> health, Snapshot snapshot) {
        Evidence evidence = evidenceOf(snapshot);
        List<Finding> drift = release == null
                ? List.of()
                : settings().applyIgnores(ReleaseDrift.of(release, evidence).toList(), evidence.today());
        return new Findings(Stream.concat(health.stream(), drift.stream()).toList(), snapshot.unread());
    }

    private Verification verificationOf(Evidence evidence, HealthPort probes, Clock clock, Duration poll) {
        UserChecks checks = new UserChecks(settings(), probes, clock, poll, evidence.today());
        Inspection inspection = new Inspection(settings(), probes, checks, context.catalog(), evidence.today());
        return new Verification(
                inspection, goals(evidence), hookEnvironment(evidence.snapshot().cluster()), clock, poll);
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
        return selectedStage().stream()
                .flatMap(name -> requireNonNull(saved).plan().stepsOf(name).stream())
                .flatMap(step -> step.action(Action.Verify.class).map(Action.Verify::goals).stream())
                .findFirst()
                .orElseGet(() -> Goals.atControlPlaneVersion(evidence));
    }

    private Optional<StageId> selectedStage() {
        List<StageId> stages = saved == null ? List.of() : saved.plan().stages();
        if (stage != null && !stages.contains(stage)) {
            String known = stages.stream().map(StageId::text).collect(Collectors.joining(", "));
            String fix = saved == null ? "Specify the plan with --plan." : "Specify one of: " + known + ".";
            throw UpshiftException.usage("There is no stage '" + stage + "' to verify.", fix);
        }
        return stage != null ? Optional.of(stage) : stages.stream().reduce((earlier, later) -> later);
    }

    private Map<String, String> hookEnvironment(Cluster cluster) {
        return saved == null
                ? HookEnvironment.of(cluster.name(), cluster.region(), cluster.version())
                : HookEnvironment.of(saved, selectedStage().orElse(new StageId("")));
    }

    private RunSettings settings() {
        return saved == null ? context.settings().run() : context.runSettingsFor(saved.plan());
    }
}
