package dev.upshift.plan.planner.draft;

import dev.upshift.catalog.Catalog;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Names;
import dev.upshift.model.Source;
import dev.upshift.model.UnreadableSource;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.Words;
import dev.upshift.model.settings.RunSettings;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.settings.Strategy;
import dev.upshift.model.snapshot.Baseline;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.plan.Consent;
import dev.upshift.plan.Direction;
import dev.upshift.plan.Plan;
import dev.upshift.plan.StageId;
import dev.upshift.plan.Step;
import dev.upshift.plan.StepId;
import dev.upshift.plan.StrategyEstimate;
import dev.upshift.plan.TemporaryChange;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A plan that is being built. Planning continues after a blocker, so that the user sees all blockers at once. */
public final class Draft {
    private final Catalog catalog;
    private final ClusterIndex index;
    private final KubeVersion to;

    private final Consents consents;
    private final List<Step> steps = new ArrayList<>();
    private final List<TemporaryChange> temporaryChanges = new ArrayList<>();
    private final Set<UnreadableSource> alsoUnread = new LinkedHashSet<>();
    private final Map<String, Finding> findings = new LinkedHashMap<>();
    private @Nullable StageDraft stage;

    public Draft(Catalog catalog, ClusterIndex index, KubeVersion to) {
        this.catalog = catalog;
        this.index = index;
        this.to = to;
        consents = new Consents(index.inputs().consents());
    }

    /** Starts a plan that moves pods, and leaves the cluster at its version. */
    public static Draft forMoves(Catalog catalog, Snapshot snapshot, PlanInputs inputs) {
        RequiredSources.requireForMoves(snapshot);
        return new Draft(
                catalog,
                ClusterIndex.of(snapshot, inputs, Direction.UP),
                snapshot.cluster().version());
    }

    public Catalog catalog() {
        return catalog;
    }

    public ClusterIndex index() {
        return index;
    }

    public KubeVersion to() {
        return to;
    }

    public Snapshot snapshot() {
        return index.snapshot();
    }

    public Settings settings() {
        return index.settings();
    }

    /** Whether the user gave this explicit flag. Asking also shows that the flag applies to this plan. */
    public boolean grants(Consent consent) {
        return consents.grants(consent);
    }

    public StageDraft beginStage(String name) {
        List<StepId> after = stage == null ? List.of() : stage.ends();
        stage = new StageDraft(
                new StageId(name), after, steps, temporaryChanges, settings().run());
        return stage;
    }

    /** A finding that applies to several control plane upgrades is kept only for the first. */
    public void note(Finding finding) {
        findings.putIfAbsent(finding.fingerprint(), finding);
    }

    /** Declares that the plan uses these sources, so that it lists those that could not be read. */
    public void relyOn(Source.Type... types) {
        alsoUnread.addAll(index.details().unreadOf(types));
    }

    public void doWithout(UnreadableSource unread) {
        alsoUnread.add(unread);
    }

    public LocalDate today() {
        return index.inputs().today();
    }

    public List<Step> steps() {
        return List.copyOf(steps);
    }

    /** These blockers cannot be ignored, because each stands for a step that cannot be planned. */
    public List<Finding> blockers() {
        return findings.values().stream().filter(Finding::blocks).toList();
    }

    public Plan finish(Plan.Operation operation) {
        return finish(operation, null, List.of());
    }

    public Plan finish(Plan.Operation operation, @Nullable Strategy strategy, List<StrategyEstimate> estimates) {
        consents.requireAllApply();
        if (!blockers().isEmpty()) {
            throw refusal(estimates);
        }
        new OwnerNotes(index, steps).findings().forEach(this::note);
        Snapshot snapshot = index.snapshot();
        RunSettings run = index.settings().run();
        return new Plan(
                operation,
                snapshot.target(),
                to,
                strategy,
                steps(),
                List.copyOf(temporaryChanges),
                consents.given(),
                estimates,
                run.applyIgnores(List.copyOf(findings.values()), today()),
                Stream.concat(snapshot.unread().stream(), alsoUnread.stream()).toList(),
                run,
                PriorStates.of(index, catalog),
                Baseline.of(snapshot.kubernetes()));
    }

    private UpshiftException refusal(List<StrategyEstimate> estimates) {
        List<Finding> blockers = blockers();
        String otherWay = estimates.stream()
                .filter(estimate -> estimate.obstacle() == null && estimate.strategy() != Strategy.OFFLINE)
                .map(estimate ->
                        " Or plan with --strategy " + Names.of(estimate.strategy()) + ", which nothing blocks.")
                .findFirst()
                .orElse("");
        String message = "No safe plan exists for %s as it stands: %s."
                .formatted(snapshot().cluster().name(), Words.count(blockers.size(), "blocker"));
        return PlanRefusals.blocked(message, otherWay, blockers);
    }
}
