package dev.upshift.app.fleet;

import dev.upshift.model.LeftBehind;
import dev.upshift.model.Problem;
import dev.upshift.model.fleet.Campaign;
import dev.upshift.model.fleet.Fleet;
import dev.upshift.model.fleet.FleetRun;
import dev.upshift.report.commands.ShellCommand;
import dev.upshift.run.lock.LeaseNote;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Holds the reports of all clusters of a campaign, and combines them into the run's result. */
final class Roster {
    private final CampaignFolder folder;
    private final Campaign campaign;
    private final FleetRunContext reach;
    private final Map<Fleet.Member, MemberReport> reports = new LinkedHashMap<>();

    Roster(CampaignFolder folder, Campaign campaign, FleetRunContext reach) {
        this.folder = folder;
        this.campaign = campaign;
        this.reach = reach;
        for (Fleet.Wave wave : campaign.fleet().waves()) {
            for (Fleet.Member member : wave.clusters()) {
                MemberReport report = new MemberReport(member, wave.name(), reach.flagsToRestore());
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
        return report.note()
                .flatMap(LeaseNote::unfinished)
                .filter(plan ->
                        !plan.digest().equals(campaign.of(report.member()).digest()))
                .isPresent();
    }

    FleetRun result(String message) {
        return result(message, null, null);
    }

    FleetRun result(String message, @Nullable Instant soakEnds, @Nullable Problem problem) {
        return new FleetRun(
                message, standings(), soakEnds, problem, leftBehind().orElse(null));
    }

    Optional<LeftBehind> leftBehind() {
        List<String> words = new ArrayList<>(
                List.of("upshift", "fleet", "apply", folder.folder().toString(), "--abandon"));
        if (planned().stream().anyMatch(report -> report.hasChanges() && hasAnotherPlan(report))) {
            words.add("--supersede");
        }
        words.addAll(reach.flagsToAbandon());
        return LeftBehind.of(planned().stream().flatMap(Roster::changesOf).toList(), ShellCommand.line(words));
    }

    private static Stream<LeftBehind.Change> changesOf(MemberReport report) {
        return report.leftBehind().stream()
                .flatMap(left -> left.changes().stream())
                .map(change ->
                        new LeftBehind.Change(report.member().name() + ": " + change.description(), change.outage()));
    }

    private List<FleetRun.Standing> standings() {
        return reports.values().stream().map(MemberReport::standing).toList();
    }

    private boolean hasPlan(Fleet.Member member) {
        return campaign.of(member).file() != null;
    }
}
