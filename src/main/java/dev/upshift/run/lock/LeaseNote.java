package dev.upshift.run.lock;

import dev.upshift.model.Finding;
import dev.upshift.model.LeftBehind;
import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.plan.Action;
import dev.upshift.plan.SavedPlan;
import dev.upshift.plan.StageId;
import dev.upshift.plan.StepId;
import dev.upshift.store.Documents;
import dev.upshift.store.Json;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/**
 * The state that Upshift keeps between runs, in an annotation of the Lease: the current plan and the temporary changes.
 *
 * @param brackets the temporary changes, oldest first
 */
public record LeaseNote(int formatVersion, @Nullable PlanProgress plan, List<RecordedChange> brackets) {
    public static final LeaseNote EMPTY = of(null, List.of());

    private static LeaseNote of(@Nullable PlanProgress plan, List<RecordedChange> brackets) {
        return new LeaseNote(Documents.FORMAT_VERSION, plan, brackets);
    }

    public static LeaseNote parse(String text) {
        if (text.isBlank()) {
            return EMPTY;
        }
        try {
            JsonNode tree = Json.MAPPER.readTree(text);
            if (tree.path("formatVersion").asInt(0) > Documents.FORMAT_VERSION) {
                throw new UpshiftException(
                        Reason.NEWER_FORMAT,
                        "A newer release of Upshift last changed this cluster, and this one cannot read its lock.",
                        "Use the newer release.");
            }
            return Objects.requireNonNullElse(Json.MAPPER.treeToValue(tree, LeaseNote.class), EMPTY);
        } catch (JacksonException e) {
            throw new UpshiftException(
                    Reason.BAD_FILE,
                    "The state in the Lease kube-system/upshift cannot be read, so Upshift cannot tell "
                            + "which plan is unfinished. It was edited, or written by a newer release.",
                    "Use the release that wrote it. Or, when no run is in progress, delete the Lease and "
                            + "run the same command again: the temporary changes are also recorded in Secrets.",
                    e);
        }
    }

    static Optional<LeaseNote> tryParse(String text) {
        try {
            return Optional.of(parse(text));
        } catch (UpshiftException unreadable) {
            return Optional.empty();
        }
    }

    String format() {
        return Json.MAPPER.writeValueAsString(this);
    }

    /** The plan that has changed the cluster and not reached its end. */
    public Optional<PlanProgress> unfinished() {
        return Optional.ofNullable(plan).filter(progress -> progress.begun() && !progress.isFinished());
    }

    public Optional<PlanProgress> progressOf(SavedPlan saved) {
        return Optional.ofNullable(plan).filter(progress -> progress.digest().equals(saved.digest()));
    }

    public List<StageId> stagesDoneOf(SavedPlan saved) {
        return progressOf(saved).map(PlanProgress::stagesDone).orElse(List.of());
    }

    /** The unfinished plan, unless it is this one. */
    public Optional<PlanProgress> unfinishedOtherThan(String digest) {
        return unfinished().filter(other -> !other.digest().equals(digest));
    }

    /**
     * Makes this the current plan. One that supersedes another is unfinished from the start, and inherits its temporary
     * changes.
     */
    public LeaseNote claimedBy(SavedPlan saved) {
        return progressOf(saved).isPresent()
                ? this
                : of(PlanProgress.of(saved, unfinished().isPresent(), baseline().orElse(null)), brackets);
    }

    public Optional<PlanProgress.StoredBaseline> baseline() {
        return Optional.ofNullable(plan).map(PlanProgress::baseline);
    }

    public LeaseNote with(PlanProgress.StoredBaseline baseline) {
        return withPlan(progress -> progress.with(baseline));
    }

    public Optional<PlanProgress.StartedSoak> soak() {
        return Optional.ofNullable(plan).map(PlanProgress::soak);
    }

    public LeaseNote with(PlanProgress.StartedSoak soak) {
        return withPlan(progress -> progress.withSoak(soak));
    }

    public LeaseNote withoutSoak() {
        return withPlan(progress -> progress.withSoak(null));
    }

    public Optional<PlanProgress.Undo> undo() {
        return Optional.ofNullable(plan).map(PlanProgress::undo);
    }

    public LeaseNote withUndo(PlanProgress.@Nullable Undo undo) {
        return withPlan(progress -> progress.withUndo(undo));
    }

    public boolean hasEmptiedGroups() {
        return brackets.stream().anyMatch(temporary -> temporary.restore() instanceof Action.ScaleNodegroup);
    }

    /** The temporary changes that are still in place, outages first. */
    public List<LeftBehind.Change> changes() {
        return brackets.stream()
                .filter(temporary -> !temporary.changesNothing())
                .sorted(Comparator.comparing(temporary -> !temporary.takesSomethingDown()))
                .map(temporary -> new LeftBehind.Change(
                        RestoreTraits.of(temporary.restore()).description(), temporary.takesSomethingDown()))
                .distinct()
                .toList();
    }

    /** A finding for each temporary change that is still in place. */
    public List<Finding> findings(String restoreCommand) {
        return new LeftBehind(changes(), restoreCommand).asFindings();
    }

    /** The record of the same change, with the values that were noted. */
    public Optional<RecordedChange> find(RecordedChange planned) {
        return brackets.stream().filter(planned::isSameAs).findFirst();
    }

    /** The change that a step undoes in a run of the given plan. */
    public Optional<RecordedChange> closedBy(StepId step, String runningPlan) {
        return brackets.stream()
                .filter(temporary -> temporary.closeIn(runningPlan).equals(step))
                .findFirst();
    }

    /** Whether an older change of the same setting is still in place, which then holds the user's value. */
    public boolean isNested(RecordedChange temporary) {
        return brackets.stream().takeWhile(other -> !other.isSameAs(temporary)).anyMatch(temporary::overlaps);
    }

    /** Abandons an unfinished plan. Its temporary changes stay on record until each is undone. */
    public LeaseNote abandoned() {
        return plan != null && plan.isFinished() ? this : of(null, brackets);
    }

    /** For steps that must be run again, because what they changed is being undone. */
    public LeaseNote forget(List<StepId> steps) {
        return withPlan(progress -> progress.forget(steps));
    }

    public LeaseNote begin() {
        return withPlan(PlanProgress::begin);
    }

    public LeaseNote pass(StepId step) {
        return withPlan(progress -> progress.pass(step));
    }

    public LeaseNote withStagesDone(List<StageId> done) {
        return withPlan(progress -> progress.withStagesDone(done));
    }

    public LeaseNote open(RecordedChange temporary) {
        return of(plan, Stream.concat(brackets.stream(), Stream.of(temporary)).toList())
                .begin();
    }

    public LeaseNote replace(RecordedChange old, RecordedChange next) {
        List<RecordedChange> replaced =
                brackets.stream().map(open -> open.isSameAs(old) ? next : open).toList();
        return of(plan, replaced).begin();
    }

    public LeaseNote close(RecordedChange temporary) {
        return of(
                plan,
                brackets.stream().filter(open -> !open.isSameAs(temporary)).toList());
    }

    private LeaseNote withPlan(UnaryOperator<PlanProgress> change) {
        return plan == null ? this : of(change.apply(plan), brackets);
    }
}
