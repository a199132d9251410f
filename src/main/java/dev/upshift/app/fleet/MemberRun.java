package dev.upshift.app.fleet;

import static java.util.Objects.requireNonNull;

import dev.upshift.app.ApplyService;
import dev.upshift.app.CommandContext;
import dev.upshift.app.Connection;
import dev.upshift.app.VerifyService;
import dev.upshift.model.Findings;
import dev.upshift.model.Problem;
import dev.upshift.model.Reason;
import dev.upshift.model.UnreadableSource;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.fleet.FleetRun;
import dev.upshift.model.settings.RunSettings;
import dev.upshift.plan.Action;
import dev.upshift.plan.SavedPlan;
import dev.upshift.plan.StepId;
import dev.upshift.run.Outcome;
import dev.upshift.run.Preview;
import dev.upshift.run.RunOptions;
import dev.upshift.run.journal.RunEvent;
import dev.upshift.run.lock.LeaseNote;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs one cluster's plan within a campaign. Each operation opens its own connection, and a failure goes into the
 * cluster's report.
 */
final class MemberRun {
    private final MemberReport report;
    private final SavedPlan saved;
    private final Path planFile;
    private final CommandContext context;
    private final FleetRunContext caller;
    private @Nullable Position position;

    /** Set once this run may start no further stage here: how many stages were done before the last that it ran. */
    private @Nullable Integer stoppedFrom;

    MemberRun(MemberReport report, SavedPlan saved, Path planFile, CommandContext context, FleetRunContext caller) {
        this.report = report;
        this.saved = saved;
        this.planFile = planFile;
        this.context = context;
        this.caller = caller;
    }

    MemberReport report() {
        return report;
    }

    RunSettings settings() {
        return context.runSettingsFor(saved.plan());
    }

    boolean isInterrupted() {
        return position != null && position.phase() == Position.Phase.INTERRUPTED;
    }

    boolean isDone() {
        return report.state() == FleetRun.State.DONE;
    }

    boolean hasHadItsTurn() {
        return stoppedFrom != null;
    }

    /**
     * How many stages it has done, for comparing it with the rest of its wave. The stage that ended its turn does not
     * count, or finishing that stage would let the others start one more than a run that was never interrupted.
     */
    int rank() {
        if (stoppedFrom != null) {
            return stoppedFrom;
        }
        return position == null ? 0 : position.stagesDone();
    }

    /**
     * Finds out with a few calls whether the cluster must be resumed. A failed read is not a failure until its wave is
     * due.
     */
    void locate() {
        visit(Connection.Intent.READ, this::locateThrough, report::couldNotBeRead);
    }

    /** Also finds whatever would refuse its next run. */
    void look(boolean askGates) {
        visit(Connection.Intent.READ, connection -> lookThrough(connection, askGates), report::fail);
    }

    /** Runs or resumes one stage, since the end of one is the only place where a cluster is sure to serve. */
    void runStage() {
        int from = rank();
        stoppedFrom = from;
        visit(Connection.Intent.CHANGE, connection -> runStageThrough(connection, from), report::fail);
    }

    /** Checks that the cluster is still as its plan left it. */
    void verify() {
        visit(Connection.Intent.READ, this::verifyThrough, report::fail);
    }

    private void visit(Connection.Intent intent, Consumer<Connection> work, Consumer<Problem> onFailure) {
        MemberReport.guarded(
                () -> {
                    try (Connection connection = caller.connect(report.member(), intent, context.catalog())) {
                        work.accept(connection);
                    }
                },
                onFailure);
    }

    private LeaseNote locateThrough(Connection connection) {
        LeaseNote note = report.read(connection.ports());
        boolean leaseDeleted = CampaignFolder.wasApplied(planFile)
                && connection.ports().lease().read().isEmpty();
        if (leaseDeleted && note.equals(LeaseNote.EMPTY)) {
            // Release 0.1.0 kept no copy of the Lease state, so only comparing the cluster with its plan shows what is
            // left.
            try (ApplyService applying = applying(connection, caller.optionsAt(connection))) {
                MemberReport.guarded(() -> applying.preview(false), leftToItsRun -> {});
                report.follow(applying);
            }
        }
        moveTo(Position.read(saved, note, connection.ports(), leaseDeleted, report.hasChanges()));
        return note;
    }

    private void moveTo(Position found) {
        position = found;
        if (found.isFinished()) {
            report.set(FleetRun.State.DONE, "It is at " + saved.plan().to() + ".");
            return;
        }
        report.set(
                found.isUntouched() ? FleetRun.State.NOT_STARTED : FleetRun.State.PAUSED,
                "%d of %d stages are done.".formatted(found.stagesDone(), found.stages()));
        if (found.phase() != Position.Phase.BETWEEN_STAGES) {
            report.add("Stage " + saved.plan().stages().get(found.stagesDone()) + " has begun.");
        }
    }

    private void lookThrough(Connection connection, boolean askGates) {
        int noted = locateThrough(connection).stagesDoneOf(saved).size();
        try (ApplyService applying = applying(connection, caller.optionsAt(connection))) {
            Preview preview = applying.preview(askGates);
            Findings.requireNoBlockers(
                    preview.findings(),
                    "Its gates (safety checks) found blockers that would stop the run.",
                    "Fix these first.");
            if (preview.stagesDone().size() < noted) {
                moveTo(requireNonNull(position).setBackTo(preview.stagesDone().size()));
            }
            if (!isDone()) {
                report.add("Its next run has " + preview.steps().size() + " steps.");
                Optional.ofNullable(preview.windows())
                        .map(Preview.Windows::message)
                        .ifPresent(report::add);
            }
        }
    }

    private void runStageThrough(Connection connection, int from) {
        Map<StepId, List<String>> manualSteps = new LinkedHashMap<>();
        Consumer<RunEvent> listener = event -> {
            if (event.type() == RunEvent.Type.HANDOFF && event.action() instanceof Action.Handoff handoff) {
                manualSteps.put(event.step(), handoff.edit());
            } else if (event.type() == RunEvent.Type.STEP_DONE) {
                manualSteps.remove(event.step());
            }
            caller.tell(report.member(), event);
        };
        RunOptions asked = caller.optionsAt(connection);
        try (ApplyService applying = applying(connection, asked.with(RunOptions.Extent.ONE_STAGE))) {
            // More than one if the Lease was deleted, since the stages that it recorded are verified again first.
            int due = from + 1 - applying.preview(false).stagesDone().size();
            if (due <= 0) {
                // Another run has done the stage since this one looked.
                locateThrough(connection);
                return;
            }
            report.follow(applying);
            Outcome outcome;
            do {
                outcome = applying.apply(listener, caller::isStopped);
            } while (outcome.kind() == Outcome.Kind.STAGE_DONE && --due > 0);
            report.set(outcome);
            report.ask(manualSteps.values().stream().flatMap(List::stream).toList());

            if (asked.extent() == RunOptions.Extent.ALL_STAGES
                    && (outcome.kind() == Outcome.Kind.STAGE_DONE || isDone())) {
                position = new Position(from + 1, saved.plan().stages().size(), Position.Phase.BETWEEN_STAGES);
                stoppedFrom = null;
            }
        } finally {
            report.tryToRead(connection.ports());
        }
    }

    private ApplyService applying(Connection connection, RunOptions options) {
        return new ApplyService(context, saved, planFile, connection, options, report.restoreCommand());
    }

    private void verifyThrough(Connection connection) {
        Findings found = new VerifyService(context, saved, null)
                .verify(connection, caller.optionsAt(connection).pollInterval(), cause -> {});
        Findings.requireNoBlockers(
                found.findings(), "It no longer passes verification.", "Fix these, then apply the campaign again.");
        for (UnreadableSource unread : found.unread()) {
            if (unread.source().type().isEssential()) {
                throw new UpshiftException(
                        Reason.UNREAD, "It could not be verified. " + unread.reason(), "Apply the campaign again.");
            }
        }
        report.set(FleetRun.State.DONE, "It is at " + saved.plan().to() + ", and verified.");
    }
}
