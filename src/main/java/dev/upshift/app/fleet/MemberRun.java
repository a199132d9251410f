package dev.upshift.app.fleet;

import dev.upshift.app.Applying;
import dev.upshift.app.Connection;
import dev.upshift.app.Premises;
import dev.upshift.app.Verifying;
import dev.upshift.model.ExitCode;
import dev.upshift.model.Finding;
import dev.upshift.model.Findings;
import dev.upshift.model.Problem;
import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.fleet.Fleet;
import dev.upshift.model.fleet.FleetRun;
import dev.upshift.plan.Action;
import dev.upshift.plan.SavedPlan;
import dev.upshift.plan.StepId;
import dev.upshift.run.Outcome;
import dev.upshift.run.Preview;
import dev.upshift.run.RunOptions;
import dev.upshift.run.journal.Event;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** One cluster's part in a run over a campaign. Every visit opens a connection of its own, and a failure becomes a standing. */
record MemberRun(Fleet.Member member, String wave, SavedPlan saved, Path planFile, Premises premises, Reach reach) {
    FleetRun.Standing standing(FleetRun.State state, String message) {
        return new FleetRun.Standing(member.name(), wave, state, message, List.of(), null);
    }

    FleetRun.Standing failure(Problem problem) {
        return new FleetRun.Standing(member.name(), wave, FleetRun.State.FAILED, problem.message(), List.of(), problem);
    }

    /** As the cluster itself shows it. */
    FleetRun.Standing look(boolean askGates) {
        try (Connection connection = reach.connect(member, Connection.Intent.READ, premises.catalog());
                Applying applying = new Applying(premises, saved, planFile, connection, reach.optionsAt(connection))) {
            Preview preview = applying.preview(askGates);
            List<Finding> blockers =
                    preview.findings().stream().filter(Finding::blocks).toList();
            if (!blockers.isEmpty()) {
                return failure(new Problem(Reason.BLOCKED, "Its gates would stop it.", "Mend these first.", blockers));
            }
            int done = preview.stagesDone().size();
            int stages = saved.plan().stages().size();
            return done == stages
                    ? standing(FleetRun.State.DONE, "It is at " + saved.plan().to() + ".")
                    : standing(
                            done == 0 ? FleetRun.State.NOT_STARTED : FleetRun.State.PAUSED,
                            "%d of %d stages are done. Its next run has %d steps."
                                    .formatted(done, stages, preview.steps().size()));
        }
    }

    /**
     * Goes stage by stage, since the end of one is the only place where a cluster is sure to serve.
     *
     * @param mayGoOn asked before each stage but the first
     */
    FleetRun.Standing apply(BooleanSupplier mayGoOn) {
        Map<StepId, List<String>> handoffs = new LinkedHashMap<>();
        Consumer<Event> listener = event -> {
            if (event.type() == Event.Type.HANDOFF && event.action() instanceof Action.Handoff handoff) {
                handoffs.put(event.step(), handoff.edit());
            } else if (event.type() == Event.Type.STEP_DONE) {
                handoffs.remove(event.step());
            }
            reach.tell(member, event);
        };
        try (Connection connection = reach.connect(member, Connection.Intent.CHANGE, premises.catalog())) {
            RunOptions asked = reach.optionsAt(connection);
            boolean allStages = asked.extent() == RunOptions.Extent.ALL_STAGES;
            try (Applying applying = new Applying(
                    premises,
                    saved,
                    planFile,
                    connection,
                    allStages ? asked.with(RunOptions.Extent.ONE_STAGE) : asked)) {
                Outcome outcome;
                do {
                    outcome = applying.apply(listener, reach::isStopped);
                } while (allStages && outcome.kind() == Outcome.Kind.STAGE_DONE && mayGoOn.getAsBoolean());
                FleetRun.State state = outcome.exitCode() == ExitCode.OK ? FleetRun.State.DONE : FleetRun.State.PAUSED;
                return new FleetRun.Standing(
                        member.name(),
                        wave,
                        state,
                        outcome.message(),
                        handoffs.values().stream().flatMap(List::stream).toList(),
                        null);
            }
        } catch (UpshiftException e) {
            return failure(e.problem());
        }
    }

    /** Whether it is still as its plan left it. */
    FleetRun.Standing verify() {
        try (Connection connection = reach.connect(member, Connection.Intent.READ, premises.catalog())) {
            Findings found = new Verifying(premises, saved, null)
                    .verify(connection, reach.optionsAt(connection).pollInterval(), cause -> {});
            if (!found.blockers().isEmpty()) {
                return failure(new Problem(
                        Reason.BLOCKED,
                        "It no longer verifies.",
                        "Mend these, then apply the campaign again.",
                        found.blockers()));
            }
            return found.unread().stream()
                    .filter(unread -> unread.source().type().isEssential())
                    .findFirst()
                    .map(unread -> failure(new Problem(
                            Reason.UNREAD,
                            "It could not be verified. " + unread.reason(),
                            "Apply the campaign again.")))
                    .orElse(standing(
                            FleetRun.State.DONE, "It is at " + saved.plan().to() + ", and verified."));
        }
    }
}
