package dev.upshift.app.rehearsal;

import static java.util.Objects.requireNonNull;

import dev.upshift.app.CommandContext;
import dev.upshift.app.Connection;
import dev.upshift.app.DoctorService;
import dev.upshift.model.Finding;
import dev.upshift.model.Names;
import dev.upshift.model.Problem;
import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.kube.Workload;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.plan.Action;
import dev.upshift.plan.Goal;
import dev.upshift.plan.SavedPlan;
import dev.upshift.plan.StepId;
import dev.upshift.plan.trial.NodeTrial;
import dev.upshift.port.PortException;
import dev.upshift.process.ScratchFolder;
import dev.upshift.run.Executor;
import dev.upshift.run.Outcome;
import dev.upshift.run.Rehearsal;
import dev.upshift.run.Run;
import dev.upshift.run.RunOptions;
import dev.upshift.run.journal.RunEvent;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.eks.EksModel;
import dev.upshift.sandbox.spec.Fault;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Runs the real executor on a copy of a cluster. The cluster itself is only read, before this begins. */
public final class RehearsalService {
    /** Longer than the swap of API servers in a control plane upgrade, and shorter than a run waits by default. */
    private static final Duration API_OUTAGE = Duration.ofMinutes(5);

    private static final Duration BETWEEN_RUNS = Duration.ofMinutes(1);
    private static final Duration MANUAL_STEP_LIMIT = Duration.ofHours(24);

    private final CommandContext context;
    private final SavedPlan saved;
    private final Snapshot snapshot;
    private final Sandbox sandbox;
    private final SimulatedOperator operator;
    private final StepLog steps;
    private final Map<StepId, Goal> manualSteps = new LinkedHashMap<>();
    private final Map<StepId, Instant> simulatedAt = new HashMap<>();
    private final Set<Fault> faults = EnumSet.noneOf(Fault.class);
    private @Nullable Instant faultsBeganAt;
    private @Nullable StepId stoppedAt;
    private @Nullable StepId unhealthyAt;

    public RehearsalService(CommandContext context, SavedPlan saved, Snapshot snapshot) {
        saved.plan().origin().requireSame(snapshot.cluster());
        this.context = context;
        this.saved = saved;
        this.snapshot = snapshot;
        sandbox = Sandbox.of(snapshot, context.catalog());
        operator = new SimulatedOperator(sandbox);
        steps = new StepLog(sandbox.now());
    }

    /**
     * The faults begin with the first change.
     *
     * @param application the workload that {@code app-breaks} strikes, as {@code NAMESPACE/NAME}; missing to have one chosen
     */
    public Rehearsal rehearse(Set<Fault> wanted, @Nullable String application) {
        Workload breaking = wanted.contains(Fault.APP_BREAKS) ? choose(application) : null;
        return rehearse(wanted, breaking, CanaryCounterpart.existsFor(saved.plan()));
    }

    private Rehearsal rehearse(Set<Fault> wanted, @Nullable Workload breaking, boolean compares) {
        Optional.ofNullable(breaking).map(Workload::ref).ifPresent(sandbox.breakingApplication()::choose);
        faults.addAll(wanted);
        Instant start = sandbox.now();
        ReadinessLog readiness = new ReadinessLog(snapshot.kubernetes(), context.catalog(), start);
        Optional<ImpactLog> impact = Optional.ofNullable(breaking).map(workload -> new ImpactLog(workload, start));
        sandbox.fleet().watch((workload, ready, at) -> {
            readiness.changed(workload, ready, at);
            impact.ifPresent(log -> log.changed(workload, ready, at));
        });
        impact.ifPresent(log -> sandbox.fleet().watchCrashes(log::crashed));
        Rehearsal.Stop stop = null;
        try (ScratchFolder folder = new ScratchFolder()) {
            applyToTheEnd(folder.resolve("plan.json"));
        } catch (UpshiftException e) {
            sandbox.faults().clear();
            Connection copy = new Connection(snapshot.target(), sandbox.ports(), () -> {});
            stop = new Rehearsal.Stop(
                    stoppedAt,
                    new DoctorService(context, copy).explained(e).problem().leaving(null));
        }
        Instant end = sandbox.now();
        Duration took = Duration.between(start, end);
        RehearsalTimes times = new RehearsalTimes(saved.plan(), steps, end);
        Rehearsal.Impact harm = impact.map(log -> log.until(end)).orElse(null);
        return new Rehearsal(
                saved.id(),
                saved.plan().title(),
                stop == null,
                stop,
                faults.stream().map(Names::of).toList(),
                harm,
                compares && harm != null
                        ? compare(new Rehearsal.Side(harm, stop), wanted, requireNonNull(breaking))
                        : null,
                times.total(),
                times.stages(),
                times.steps(steps.steps(end)),
                peak(),
                readiness.gapsUntil(end),
                times.samples(readiness.samples(took)),
                RehearsalLimitations.assumptions(),
                RehearsalLimitations.of(saved.plan(), snapshot),
                snapshot.unread());
    }

    /** Breaks the same application in a rehearsal of the plan's counterpart, on a new copy. */
    private Rehearsal.BlastRadius compare(Rehearsal.Side own, Set<Fault> wanted, Workload breaking) {
        Rehearsal.Side other = null;
        String notCompared = null;
        try {
            SavedPlan counterpart = new CanaryCounterpart(context, saved.plan(), snapshot).make();
            Rehearsal rehearsal =
                    new RehearsalService(context, counterpart, snapshot).rehearse(wanted, breaking, false);
            other = new Rehearsal.Side(requireNonNull(rehearsal.impact()), rehearsal.stop());
        } catch (UpshiftException e) {
            Problem problem = e.problem();
            notCompared = problem.findings().stream()
                    .filter(Finding::blocks)
                    .findFirst()
                    .map(Finding::summary)
                    .orElse(problem.message());
        }
        return CanaryCounterpart.hasCanary(saved.plan())
                ? new Rehearsal.BlastRadius(true, own, other, notCompared)
                : new Rehearsal.BlastRadius(false, other, own, notCompared);
    }

    private Workload choose(@Nullable String application) {
        ApplicationChoice choice =
                new ApplicationChoice(saved.plan(), snapshot.kubernetes(), sandbox.breakingApplication());
        return application == null ? choice.onFirstNodes() : choice.named(application);
    }

    private void applyToTheEnd(Path planFile) {
        Run run = new Run(
                saved,
                planFile,
                context.runSettingsFor(saved.plan()),
                sandbox.ports(),
                operator,
                context.catalog(),
                context.today(snapshot));
        RunOptions options = RunOptions.of(RunOptions.Extent.ALL_STAGES, "rehearsal")
                .with(new RunOptions.Supersede(""))
                .ignoringWindows();
        Executor executor = new Executor(run, options);
        while (executor.apply(steps.andThen(this::follow), this::tick).kind() != Outcome.Kind.FINISHED) {
            manualSteps.forEach(this::simulate);
            manualSteps.clear();
            sandbox.sleep(BETWEEN_RUNS);
        }
    }

    private void simulate(StepId step, Goal goal) {
        stoppedAt = step;
        Instant since = simulatedAt.get(step);
        if (since == null) {
            try {
                operator.carryOut(goal);
                simulatedAt.put(step, sandbox.now());
            } catch (PortException e) {
                if (e.kind() != PortException.Kind.BUSY && e.kind() != PortException.Kind.UNAVAILABLE) {
                    throw e;
                }
            }
        } else if (sandbox.now().isAfter(since.plus(MANUAL_STEP_LIMIT))) {
            throw new UpshiftException(
                    Reason.STEP_FAILED,
                    "Step %s waits for %s, which the model could not simulate.".formatted(step, goal),
                    "Complete that manual step, then rehearse again.");
        }
    }

    private void follow(RunEvent event) {
        if (event.type() == RunEvent.Type.CHANGE && faultsBeganAt == null) {
            faultsBeganAt = event.at();
            sandbox.faults().addAll(faults);
        } else if (event.type() == RunEvent.Type.HANDOFF
                && event.step() != null
                && event.action() instanceof Action.Handoff handoff) {
            manualSteps.put(event.step(), handoff.goal());
        } else if (event.type() == RunEvent.Type.UNHEALTHY) {
            unhealthyAt = event.step();
        } else if (event.type() == RunEvent.Type.FAILED) {
            stoppedAt = isUndoAfterDamage(event.step()) ? unhealthyAt : event.step();
        }
    }

    /** A run that undoes a trial ends in the undo's last step, but the user needs the step that found the damage. */
    private boolean isUndoAfterDamage(@Nullable StepId last) {
        return last != null
                && unhealthyAt != null
                && NodeTrial.around(unhealthyAt, saved.plan())
                        .filter(trial -> trial.last().id().equals(last))
                        .isPresent();
    }

    /** The executor asks at every poll whether to stop, which it never should. */
    private boolean tick() {
        if (faultsBeganAt != null && sandbox.now().isAfter(faultsBeganAt.plus(API_OUTAGE))) {
            sandbox.faults().remove(Fault.API_OUTAGE);
        }
        return false;
    }

    private Rehearsal.Peak peak() {
        EksModel.Peak peak = sandbox.model().peak();
        return new Rehearsal.Peak(peak.instances(), peak.vcpus(), peak.addresses());
    }
}
