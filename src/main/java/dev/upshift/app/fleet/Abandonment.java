package dev.upshift.app.fleet;

import static java.util.Objects.requireNonNull;

import dev.upshift.app.ApplyService;
import dev.upshift.app.CommandContext;
import dev.upshift.app.Connection;
import dev.upshift.model.Problem;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.fleet.Campaign;
import dev.upshift.model.fleet.Fleet;
import dev.upshift.model.fleet.FleetRun;
import dev.upshift.plan.SavedPlan;
import dev.upshift.run.RunOptions;
import dev.upshift.run.lock.LeaseNote;
import dev.upshift.run.lock.PlanProgress;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Abandons a campaign. This must work in every state, so it continues if a cluster's plan or settings cannot be read.
 */
record Abandonment(CampaignFolder folder, Campaign campaign, Members members, FleetRunContext caller, Roster roster) {
    /** A cluster that recovers slowly, or does not answer, must not delay the restore of the others. */
    private static final int FEWEST_AT_ONCE = 16;

    FleetRun run(int atOnce) {
        readAll();
        List<MemberReport> downFirst = roster.planned().stream()
                .sorted(Comparator.comparing(report -> !report.isDown()))
                .toList();
        new Lanes(Math.max(atOnce, FEWEST_AT_ONCE))
                .each(
                        downFirst,
                        () -> !caller.isStopped(),
                        report -> MemberReport.guarded(() -> abandon(report), report::fail));
        return roster.result(
                downFirst.stream().allMatch(report -> report.state() == FleetRun.State.DONE)
                        ? "The campaign's unfinished plans have been abandoned."
                        : "Not every cluster's plan has been abandoned yet.");
    }

    /** Changes nothing. */
    FleetRun preview() {
        Fanout.HEAVY.visit(roster.planned(), MemberReport::member, report -> read(report, report::fail));
        return roster.result(CampaignRunner.DRY_RUN);
    }

    void readAll() {
        Fanout.HEAVY.visit(roster.planned(), MemberReport::member, report -> read(report, report::couldNotBeRead));
    }

    /** Needs neither the cluster's plan nor its settings. */
    void read(MemberReport report, Consumer<Problem> onFailure) {
        MemberReport.guarded(
                () -> {
                    try (Connection connection = caller.connect(
                            report.member(),
                            Connection.Intent.READ,
                            members.shared().catalog())) {
                        LeaseNote note = report.read(connection.ports());
                        if (isFinished(report, note)) {
                            report.set(FleetRun.State.DONE, "It is at " + campaign.to() + ".");
                        } else {
                            report.set(
                                    FleetRun.State.PAUSED,
                                    note.unfinished()
                                            .map(plan -> "Plan " + plan.id() + " is unfinished.")
                                            .orElse("It has no unfinished plan."));
                        }
                    }
                },
                onFailure);
    }

    private boolean isFinished(MemberReport report, LeaseNote note) {
        PlanProgress plan = note.plan();
        return plan != null
                && plan.isFinished()
                && plan.digest().equals(campaign.of(report.member()).digest())
                && !report.hasChanges();
    }

    private void abandon(MemberReport report) {
        if (report.state() == FleetRun.State.DONE) {
            return;
        }
        CommandContext context = contextOf(report.member());
        try (Connection connection = caller.connect(report.member(), Connection.Intent.CHANGE, context.catalog())) {
            try (ApplyService applying = applying(report, context, connection)) {
                applying.preview(false);
                report.follow(applying);
                report.set(applying.apply(event -> caller.tell(report.member(), event), caller::isStopped));
            } finally {
                report.tryToRead(connection.ports());
            }
        }
    }

    private ApplyService applying(MemberReport report, CommandContext context, Connection connection) {
        RunOptions options = caller.optionsAt(connection).with(RunOptions.Extent.ABANDON);
        Campaign.Planned planned = campaign.of(report.member());
        Optional<SavedPlan> saved = planOf(planned);
        if (saved.isPresent()) {
            return new ApplyService(
                    context, saved.get(), folder.planFile(planned), connection, options, report.restoreCommand());
        }
        // Unless it is limited to one plan, the executor undoes whatever it finds, and that may be a colleague's
        // upgrade.
        RunOptions.Supersede only = roster.hasAnotherPlan(report) && options.supersede() != null
                ? options.supersede()
                : new RunOptions.Supersede(requireNonNull(planned.digest()));
        return ApplyService.abandoning(context, connection, options.with(only), report.restoreCommand());
    }

    private Optional<SavedPlan> planOf(Campaign.Planned planned) {
        try {
            return folder.plan(planned);
        } catch (UpshiftException damaged) {
            return Optional.empty();
        }
    }

    private CommandContext contextOf(Fleet.Member member) {
        try {
            return members.contextOf(member);
        } catch (UpshiftException damaged) {
            return members.shared();
        }
    }
}
