package dev.upshift.app.fleet;

import static java.util.function.Predicate.not;

import dev.upshift.model.LeftBehind;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.Words;
import dev.upshift.model.fleet.Campaign;
import dev.upshift.model.fleet.Fleet;
import dev.upshift.model.fleet.FleetRun;
import dev.upshift.model.settings.RunSettings;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Runs a campaign. Progress is read from the clusters, so it resumes from any point, as {@code apply} does. It first
 * finishes every stage that was interrupted. Waves, soaks and failures hold back only new stages.
 */
public final class CampaignRunner {
    static final String DRY_RUN = "This was a dry run: nothing was changed.";

    private final CampaignFolder folder;
    private final Campaign campaign;
    private final FleetRunContext caller;
    private final Lanes lanes;
    private final Roster roster;
    private final Abandonment abandonment;
    private final Map<Fleet.Member, MemberRun> runs = new LinkedHashMap<>();

    /** The clusters whose plan or settings cannot be read. */
    private final Map<MemberReport, UpshiftException> damaged = new LinkedHashMap<>();

    private boolean hasRunAStage;

    public CampaignRunner(
            CampaignFolder folder, Campaign campaign, Members members, FleetRunContext caller, int atOnce) {
        this.folder = folder;
        this.campaign = campaign;
        this.caller = caller;
        lanes = new Lanes(atOnce);
        roster = new Roster(folder, campaign, caller);
        abandonment = new Abandonment(folder, campaign, members, caller, roster);
        for (MemberReport report : roster.planned()) {
            Fleet.Member member = report.member();
            Campaign.Planned planned = campaign.of(member);
            try {
                runs.put(
                        member,
                        new MemberRun(
                                report,
                                folder.plan(planned).orElseThrow(),
                                folder.planFile(planned),
                                members.contextOf(member),
                                caller));
            } catch (UpshiftException e) {
                damaged.put(report, e);
            }
        }
    }

    /** The settings of each cluster whose plan can be read, by its name. */
    public Map<String, RunSettings> settings() {
        Map<String, RunSettings> byName = new LinkedHashMap<>();
        runs.forEach((member, run) -> byName.put(member.name(), run.settings()));
        return byName;
    }

    public FleetRun apply() {
        read(List.copyOf(runs.values()), MemberRun::locate);
        try {
            resumeInterrupted();
            requireEveryPlan();
            return applyWaves();
        } catch (UpshiftException e) {
            if (!hasRunAStage) {
                throw withWhatIsLeft(e);
            }
            return roster.result("No further stage was started.", null, e.problem());
        }
    }

    /** Changes nothing. */
    public FleetRun preview() {
        read(List.copyOf(runs.values()), run -> run.look(true));
        try {
            requireEveryPlan();
        } catch (UpshiftException e) {
            throw withWhatIsLeft(e);
        }
        campaign.fleet().waves().forEach(this::explainWaits);
        return roster.result(DRY_RUN);
    }

    /** Abandons every cluster's plan, regardless of its wave and of failures on other clusters. */
    public FleetRun abandon() {
        return abandonment.run(lanes.atOnce());
    }

    /** Changes nothing. */
    public FleetRun previewAbandoning() {
        return abandonment.preview();
    }

    /** For a run that ends before it begins. Changes nothing. */
    public UpshiftException declined(UpshiftException cause) {
        abandonment.readAll();
        return withWhatIsLeft(cause);
    }

    /**
     * Returns the temporary changes that are known to be in place, without reading the clusters. Any thread may call
     * it.
     */
    public Optional<LeftBehind> leftBehind() {
        return roster.leftBehind();
    }

    private void resumeInterrupted() {
        List<MemberRun> interrupted = runs.values().stream()
                .filter(MemberRun::isInterrupted)
                .sorted(Comparator.comparing(run -> !run.report().isDown()))
                .toList();
        hasRunAStage = !interrupted.isEmpty();
        lanes.each(interrupted, () -> !caller.isStopped(), MemberRun::runStage);
        // Afterwards, so that a folder that cannot be written keeps no cluster down.
        interrupted.stream()
                .map(run -> campaign.fleet().waveOf(run.report().member()))
                .distinct()
                .forEach(folder::forgetSoak);
    }

    /** A campaign that cannot be finished starts nothing new. */
    private void requireEveryPlan() {
        damaged.forEach((report, cause) -> {
            abandonment.read(report, report::couldNotBeRead);
            report.set(FleetRun.State.UNKNOWN, cause.problem().message());
        });
        if (!damaged.isEmpty()) {
            throw damaged.values().iterator().next();
        }
    }

    private FleetRun applyWaves() {
        Fleet.Wave previous = null;
        for (Fleet.Wave wave : campaign.fleet().waves()) {
            if (mayStart()) {
                read(runsOf(wave).filter(not(MemberRun::hasHadItsTurn)).toList(), run -> run.look(false));
            }
            if (mayStart() && !dueIn(wave).isEmpty()) {
                Optional<FleetRun> held = previous == null ? Optional.empty() : heldBy(previous);
                if (held.isPresent()) {
                    return held.get();
                }
                folder.forgetSoak(wave);
                runNewStages(wave);
            }
            if (!runsOf(wave).allMatch(MemberRun::isDone)) {
                explainWaits(wave);
                return roster.result(whyUnfinished(wave));
            }
            caller.waveDone(wave);
            previous = wave;
        }
        return roster.result("Every wave is at " + campaign.to() + ".");
    }

    /**
     * Without --all-stages there is only one round, in which the clusters that are furthest behind each run one stage.
     */
    private void runNewStages(Fleet.Wave wave) {
        while (mayStart() && !dueIn(wave).isEmpty()) {
            hasRunAStage = true;
            lanes.each(dueIn(wave), this::mayStart, MemberRun::runStage);
        }
    }

    /** Each control plane upgrade closes a rollback window, so no cluster goes on while another of its wave is behind. */
    private List<MemberRun> dueIn(Fleet.Wave wave) {
        return furthestBehindIn(wave).stream()
                .filter(not(MemberRun::hasHadItsTurn))
                .toList();
    }

    private List<MemberRun> furthestBehindIn(Fleet.Wave wave) {
        List<MemberRun> counted =
                runsOf(wave).filter(run -> run.hasHadItsTurn() || !run.isDone()).toList();
        int fewest = counted.stream().mapToInt(MemberRun::rank).min().orElse(0);
        return counted.stream().filter(run -> run.rank() == fewest).toList();
    }

    private void explainWaits(Fleet.Wave wave) {
        List<MemberRun> behind = furthestBehindIn(wave);
        String names = Words.some(
                behind.stream().map(run -> run.report().member().name()).toList());
        runsOf(wave)
                .filter(run -> run.report().state() == FleetRun.State.PAUSED)
                .filter(run -> !run.hasHadItsTurn() && !run.isInterrupted() && !behind.contains(run))
                .forEach(run -> run.report().add("It is ahead of " + names + ", so it starts no stage in this run."));
    }

    private String whyUnfinished(Fleet.Wave wave) {
        for (Fleet.Wave failed : campaign.fleet().waves()) {
            if (runsOf(failed).anyMatch(run -> run.report().state() == FleetRun.State.FAILED)) {
                return "Wave " + failed.name() + " has a failure, so nothing new was started.";
            }
        }
        return "Wave " + wave.name() + " is not finished.";
    }

    /** A wave is verified at the end of its soak, since trouble that takes time to show is what a soak is for. */
    private Optional<FleetRun> heldBy(Fleet.Wave previous) {
        Instant now = caller.now();
        Instant ends = previous.soak().isZero()
                ? now
                : folder.soakingSince(campaign, previous, now).plus(previous.soak());
        if (now.isBefore(ends)) {
            return Optional.of(roster.result(
                    "Wave %s is done, and soaks until %s."
                            .formatted(previous.name(), ends.truncatedTo(ChronoUnit.SECONDS)),
                    ends,
                    null));
        }
        read(runsOf(previous).toList(), MemberRun::verify);
        return runsOf(previous).allMatch(MemberRun::isDone)
                ? Optional.empty()
                : Optional.of(roster.result(
                        "Wave " + previous.name() + " failed verification, so no new stage was started after it."));
    }

    private boolean mayStart() {
        return !caller.isStopped() && !roster.hasFailure();
    }

    private UpshiftException withWhatIsLeft(UpshiftException failure) {
        return new UpshiftException(
                failure.problem().leaving(roster.leftBehind().orElse(null)), failure);
    }

    private static void read(List<MemberRun> clusters, Consumer<MemberRun> visit) {
        Fanout.HEAVY.visit(clusters, run -> run.report().member(), visit);
    }

    private Stream<MemberRun> runsOf(Fleet.Wave wave) {
        return wave.clusters().stream().map(runs::get).filter(Objects::nonNull);
    }
}
