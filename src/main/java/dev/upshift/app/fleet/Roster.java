package dev.upshift.app.fleet;

import static java.util.Objects.requireNonNull;

import dev.upshift.model.LeftBehind;
import dev.upshift.model.Problem;
import dev.upshift.model.fleet.Campaign;
import dev.upshift.model.fleet.Fleet;
import dev.upshift.model.fleet.FleetRun;
import dev.upshift.report.commands.ShellCommand;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Holds the reports of all clusters of a campaign, and combines them into the run's result. */
final class Roster {
    private final CampaignFolder folder;
    private final Campaign campaign;
    private final FleetRunContext caller;
    private final Map<Fleet.Member, MemberReport> reports = new LinkedHashMap<>();

    Roster(CampaignFolder folder, Campaign campaign, FleetRunContext caller) {
        this.folder = folder;
        this.campaign = campaign;
        this.caller = caller;
        for (Fleet.Wave wave : campaign.fleet().waves()) {
            for (Fleet.Member member : wave.clusters()) {
                MemberReport report = new MemberReport(member, wave.name(), caller.flagsToRestore());
                if (!hasPlan(member)) {
                    report.leaveOut(
                            campaign.of(member).problem() == null
                                    ? "It was past " + campaign.to() + " already."
                                    : "The campaign has no plan for it.");
                }
                reports.put(member, report);
            }
        }
    }

    /** The clusters that the campaign may change, in the fleet's order. */
    List<MemberReport> planned() {
        return reports.values().stream()
                .filter(report -> hasPlan(report.member()))
                .toList();
    }

    boolean hasFailure() {
        return reports.values().stream().anyMatch(report -> report.state() == FleetRun.State.FAILED);
    }

    /** Whether the cluster's unfinished plan is not the campaign's, so that undoing it takes --supersede. */
    boolean hasAnotherPlan(MemberReport report) {
        String digest = requireNonNull(campaign.of(report.member()).digest());
        return report.note().unfinishedOtherThan(digest).isPresent();
    }

    FleetRun result(String message) {
        return result(message, /* soakEnds= */ null, /* problem= */ null);
    }

    FleetRun result(String message, @Nullable Instant soakEnds, @Nullable Problem problem) {
        List<FleetRun.Standing> clusters =
                reports.values().stream().map(MemberReport::standing).toList();
        return new FleetRun(message, clusters, soakEnds, problem, leftBehind().orElse(null));
    }

    Optional<LeftBehind> leftBehind() {
        List<String> words = new ArrayList<>(
                List.of("upshift", "fleet", "apply", folder.folder().toString(), "--abandon"));
        if (planned().stream().anyMatch(report -> report.hasChanges() && hasAnotherPlan(report))) {
            words.add("--supersede");
        }
        words.addAll(caller.flagsToAbandon());
        List<LeftBehind.Change> changes = new ArrayList<>();
        for (MemberReport report : planned()) {
            String prefix = report.member().name() + ": ";
            report.changes()
                    .forEach(change ->
                            changes.add(new LeftBehind.Change(prefix + change.description(), change.outage())));
        }
        return LeftBehind.of(changes, ShellCommand.line(words));
    }

    private boolean hasPlan(Fleet.Member member) {
        return campaign.of(member).file() != null;
    }
}
