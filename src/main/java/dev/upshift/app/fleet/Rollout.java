package dev.upshift.app.fleet;

import static java.util.Objects.requireNonNull;

import dev.upshift.model.Problem;
import dev.upshift.model.Reason;
import dev.upshift.model.fleet.Campaign;
import dev.upshift.model.fleet.Fleet;
import dev.upshift.model.fleet.FleetRun;
import dev.upshift.plan.SavedPlan;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One run over a campaign. What is done is read from the clusters, so it resumes from any point as {@code apply} does. */
public final class Rollout {
    private final CampaignFolder folder;
    private final Campaign campaign;
    private final Reach reach;
    private final int atOnce;
    private final Map<Fleet.Wave, List<MemberRun>> runs = new LinkedHashMap<>();
    private final Map<String, FleetRun.Standing> standings = new ConcurrentHashMap<>();

    /** Reads every plan, so that a damaged one stops the campaign before any change. */
    public Rollout(CampaignFolder folder, Campaign campaign, Members members, Reach reach, int atOnce) {
        this.folder = folder;
        this.campaign = campaign;
        this.reach = reach;
        this.atOnce = atOnce;
        for (Fleet.Wave wave : campaign.fleet().waves()) {
            runs.put(wave, new ArrayList<>());
            for (Fleet.Member member : wave.clusters()) {
                Campaign.Planned planned = campaign.of(member);
                Optional<SavedPlan> saved = folder.plan(planned);
                saved.ifPresent(plan -> runsOf(wave)
                        .add(new MemberRun(
                                member,
                                wave.name(),
                                plan,
                                folder.planFile(planned),
                                members.premisesOf(member),
                                reach)));
                note(new FleetRun.Standing(
                        member.name(),
                        wave.name(),
                        saved.isPresent() ? FleetRun.State.NOT_STARTED : FleetRun.State.DONE,
                        saved.isPresent() ? "" : "It was past " + campaign.to() + " already.",
                        List.of(),
                        null));
            }
        }
    }

    public FleetRun apply() {
        Fleet.Wave previous = null;
        for (Fleet.Wave wave : runs.keySet()) {
            inParallel(runsOf(wave), run -> run.look(false));
            List<MemberRun> due =
                    runsOf(wave).stream().filter(run -> !isDone(run)).toList();
            if (!due.isEmpty()) {
                Optional<FleetRun> held = previous == null ? Optional.empty() : heldBy(previous);
                if (held.isPresent()) {
                    return held.get();
                }
                folder.forgetSoak(wave);
                applyEach(due, true);
                if (!due.stream().allMatch(this::isDone)) {
                    return result(
                            hasFailure()
                                    ? "Wave " + wave.name() + " has a failure, so nothing new was started."
                                    : "Wave " + wave.name() + " is not finished.",
                            null);
                }
            }
            previous = wave;
        }
        return result("Every wave is at " + campaign.to() + ".", null);
    }

    /** Changes nothing. */
    public FleetRun preview() {
        runs.values().forEach(wave -> inParallel(wave, run -> run.look(true)));
        return result("This was a dry run: nothing was changed.", null);
    }

    /** Whatever a cluster's wave, and in spite of the others' failures. */
    public FleetRun abandon() {
        applyEach(
                runs.values().stream()
                        .flatMap(List::stream)
                        .filter(run -> !isDone(run))
                        .toList(),
                false);
        return result("The campaign's unfinished plans are given up.", null);
    }

    /** A wave is verified at the end of its soak, since trouble that takes time to show is what a soak is for. */
    private Optional<FleetRun> heldBy(Fleet.Wave previous) {
        Instant now = reach.now();
        Instant ends = previous.soak().isZero()
                ? now
                : folder.soakingSince(campaign, previous, now).plus(previous.soak());
        if (now.isBefore(ends)) {
            return Optional.of(result(
                    "Wave %s is done, and soaks until %s."
                            .formatted(previous.name(), ends.truncatedTo(ChronoUnit.SECONDS)),
                    ends));
        }
        inParallel(runsOf(previous), MemberRun::verify);
        return runsOf(previous).stream().allMatch(this::isDone)
                ? Optional.empty()
                : Optional.of(
                        result("Wave " + previous.name() + " does not verify, so the next was not started.", null));
    }

    private void applyEach(List<MemberRun> due, boolean stopsAtFailure) {
        BooleanSupplier mayStart = () -> !reach.isStopped() && !(stopsAtFailure && hasFailure());
        ExecutorService lanes = Executors.newFixedThreadPool(atOnce);
        try {
            CompletableFuture.allOf(due.stream()
                            .map(run -> CompletableFuture.runAsync(() -> applyOne(run, mayStart), lanes))
                            .toArray(CompletableFuture<?>[]::new))
                    .join();
        } finally {
            lanes.shutdown();
        }
    }

    private void applyOne(MemberRun run, BooleanSupplier mayStart) {
        if (!mayStart.getAsBoolean()) {
            return;
        }
        // A fault of our own must hold the rest back too.
        FleetRun.Standing standing = run.failure(
                new Problem(Reason.INTERNAL_ERROR, "Its run ended unexpectedly.", "Apply the campaign again."));
        try {
            standing = run.apply(mayStart);
        } finally {
            note(standing);
        }
    }

    private void inParallel(List<MemberRun> wave, Function<MemberRun, FleetRun.Standing> visit) {
        Map<Fleet.Member, MemberRun> byMember = wave.stream().collect(Collectors.toMap(MemberRun::member, run -> run));
        Function<Fleet.Member, MemberRun> runOf = member -> requireNonNull(byMember.get(member));
        Fanout.HEAVY
                .each(
                        wave.stream().map(MemberRun::member).toList(),
                        runOf.andThen(visit),
                        (member, problem) -> runOf.apply(member).failure(problem))
                .forEach(this::note);
    }

    private void note(FleetRun.Standing standing) {
        standings.put(standing.name(), standing);
    }

    private List<MemberRun> runsOf(Fleet.Wave wave) {
        return requireNonNull(runs.get(wave));
    }

    private FleetRun.Standing standingOf(Fleet.Member member) {
        return requireNonNull(standings.get(member.name()));
    }

    private boolean isDone(MemberRun run) {
        return standingOf(run.member()).state() == FleetRun.State.DONE;
    }

    private boolean hasFailure() {
        return standings.values().stream().anyMatch(standing -> standing.state() == FleetRun.State.FAILED);
    }

    private FleetRun result(String message, @Nullable Instant soakEnds) {
        return new FleetRun(
                message,
                campaign.fleet().members().stream().map(this::standingOf).toList(),
                soakEnds);
    }
}
