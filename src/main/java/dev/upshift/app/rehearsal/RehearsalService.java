package dev.upshift.app.rehearsal;

import dev.upshift.app.CommandContext;
import dev.upshift.app.Connection;
import dev.upshift.app.DoctorService;
import dev.upshift.model.Names;
import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.plan.Action;
import dev.upshift.plan.Goal;
import dev.upshift.plan.SavedPlan;
import dev.upshift.plan.StepId;
import dev.upshift.port.PortException;
import dev.upshift.process.ScratchFolder;
import dev.upshift.run.Executor;
import dev.upshift.run.Outcome;
import dev.upshift.run.Rehearsal;
import dev.upshift.run.Run;
import dev.upshift.run.RunOptions;
import dev.upshift.run.journal.Event;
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
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Runs the real executor on a copy of a cluster. The cluster itself is only read, before this begins. */
public final class RehearsalService {
    /** Longer than the swap of API servers in a control plane upgrade, and shorter than a run waits by default. */
    private static final Duration API_OUTAGE = Duration.ofMinutes(5);

    private static final Duration BETWEEN_RUNS = Duration.ofMinutes(1);
    private static final Duration HANDOFF_LIMIT = Duration.ofHours(24);

    private final CommandContext context;
    private final SavedPlan saved;
    private final Snapshot snapshot;
    private final Sandbox sandbox;
    private final SimulatedOperator operator;
    private final StepLog steps;
    private final Map<StepId, Goal> handedOff = new LinkedHashMap<>();
    private final Map<StepId, Instant> played = new HashMap<>();
    private final Set<Fault> faults = EnumSet.noneOf(Fault.class);
    private @Nullable Instant struckAt;
    private @Nullable StepId stoppedAt;

    public RehearsalService(CommandContext context, SavedPlan saved, Snapshot snapshot) {
        saved.plan().origin().requireSame(snapshot.cluster());
        this.context = context;
        this.saved = saved;
        this.snapshot = snapshot;
        sandbox = Sandbox.of(snapshot, context.catalog());
        operator = new SimulatedOperator(sandbox);
        steps = new StepLog(sandbox.now());
    }

    /** The faults begin with the first change. */
    public Rehearsal rehearse(Set<Fault> wanted) {
        faults.addAll(wanted);
        Instant start = sandbox.now();
        ReadinessLog readiness = new ReadinessLog(snapshot.kubernetes(), context.catalog(), start);
        sandbox.fleet().watch(readiness);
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
        return new Rehearsal(
                saved.id(),
                saved.plan().title(),
                stop == null,
                stop,
                faults.stream().map(Names::of).toList(),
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

    private void applyToTheEnd(Path planFile) {
        Run run = new Run(
                saved,
                planFile,
                context.runSettingsFor(saved.plan()),
                sandbox.ports(),
                operator,
                context.catalog(),
                context.today(snapshot));
        RunOptions options = new RunOptions(
                RunOptions.Extent.ALL_STAGES,
                null,
                null,
                new RunOptions.Supersede(""),
                RunOptions.DEFAULT_POLL_INTERVAL,
                RunOptions.DEFAULT_LOCK_DURATION,
                "rehearsal");
        Executor executor = new Executor(run, options);
        while (executor.apply(steps.andThen(this::follow), this::tick).kind() != Outcome.Kind.FINISHED) {
            handedOff.forEach(this::play);
            handedOff.clear();
            sandbox.sleep(BETWEEN_RUNS);
        }
    }

    private void play(StepId step, Goal goal) {
        stoppedAt = step;
        Instant since = played.get(step);
        if (since == null) {
            try {
                operator.bringAbout(goal);
                played.put(step, sandbox.now());
            } catch (PortException e) {
                if (e.kind() != PortException.Kind.BUSY && e.kind() != PortException.Kind.UNAVAILABLE) {
                    throw e;
                }
            }
        } else if (sandbox.now().isAfter(since.plus(HANDOFF_LIMIT))) {
            throw new UpshiftException(
                    Reason.STEP_FAILED,
                    "Step %s waits for %s, which the model could not simulate.".formatted(step, goal),
                    "Complete that manual step, then rehearse again.");
        }
    }

    private void follow(Event event) {
        if (event.type() == Event.Type.CHANGE && struckAt == null) {
            struckAt = event.at();
            sandbox.faults().addAll(faults);
        } else if (event.type() == Event.Type.HANDOFF
                && event.step() != null
                && event.action() instanceof Action.Handoff handoff) {
            handedOff.put(event.step(), handoff.goal().bare());
        } else if (event.type() == Event.Type.FAILED) {
            stoppedAt = event.step();
        }
    }

    /** The executor asks at every poll whether to stop, which it never should. */
    private boolean tick() {
        if (struckAt != null && sandbox.now().isAfter(struckAt.plus(API_OUTAGE))) {
            sandbox.faults().remove(Fault.API_OUTAGE);
        }
        return false;
    }

    private Rehearsal.Peak peak() {
        EksModel.Peak peak = sandbox.model().peak();
        return new Rehearsal.Peak(peak.instances(), peak.vcpus(), peak.addresses());
    }
}
