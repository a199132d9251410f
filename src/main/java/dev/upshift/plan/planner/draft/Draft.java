package dev.upshift.plan.planner.draft;

import dev.upshift.catalog.Catalog;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Names;
import dev.upshift.model.Problem;
import dev.upshift.model.Reason;
import dev.upshift.model.Source;
import dev.upshift.model.UnreadableSource;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.Words;
import dev.upshift.model.settings.RunSettings;
import dev.upshift.model.settings.Strategy;
import dev.upshift.model.snapshot.Baseline;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;
import dev.upshift.plan.StepId;
import dev.upshift.plan.StrategyEstimate;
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
    private final ClusterIndex survey;
    private final KubeVersion to;
    private final LocalDate today;
    private final Consents consents;
    private final List<StageDraft> stages = new ArrayList<>();
    private final Set<UnreadableSource> alsoUnread = new LinkedHashSet<>();
    private final Map<String, Finding> findings = new LinkedHashMap<>();

    public Draft(Catalog catalog, ClusterIndex survey, KubeVersion to, PlanInputs inputs) {
        this.catalog = catalog;
        this.survey = survey;
        this.to = to;
        today = inputs.today();
        consents = new Consents(inputs.consents());
    }

    public Catalog catalog() {
        return catalog;
    }

    public ClusterIndex survey() {
        return survey;
    }

    public KubeVersion to() {
        return to;
    }

    public Consents consents() {
        return consents;
    }

    public StageDraft beginStage(String name) {
        List<StepId> after =
                stages.isEmpty() ? List.of() : stages.get(stages.size() - 1).ends();
        StageDraft stage =
                new StageDraft(name, steps(), after, survey.settings().run());
        stages.add(stage);
        return stage;
    }

    /** A finding that applies to several control plane upgrades is kept only for the first. */
    public void note(Finding finding) {
        findings.putIfAbsent(finding.fingerprint(), finding);
    }

    /** Declares that the plan uses these sources, so that it lists those that could not be read. */
    public void relyOn(Source.Type... types) {
        alsoUnread.addAll(survey.surroundings().unreadOf(types));
    }

    public void doWithout(UnreadableSource unread) {
        alsoUnread.add(unread);
    }

    public LocalDate today() {
        return today;
    }

    public List<Step> steps() {
        return stages.stream().flatMap(stage -> stage.steps().stream()).toList();
    }

    /** These blockers cannot be ignored, because each stands for a step that cannot be planned. */
    public List<Finding> blockers() {
        return findings.values().stream().filter(Finding::blocks).toList();
    }

    public Plan finish(Plan.Operation operation, @Nullable Strategy strategy, List<StrategyEstimate> costs) {
        consents.requireAllApply();
        if (!blockers().isEmpty()) {
            throw refusal(costs);
        }
        TerraformNotes.of(survey, steps()).ifPresent(this::note);
        OwnerNotes.of(survey, steps()).forEach(this::note);
        Snapshot snapshot = survey.snapshot();
        RunSettings run = survey.settings().run();
        return new Plan(
                operation,
                snapshot.target(),
                to,
                strategy,
                steps(),
                stages.stream().flatMap(stage -> stage.brackets().stream()).toList(),
                consents.given(),
                costs,
                run.applyIgnores(List.copyOf(findings.values()), today),
                Stream.concat(snapshot.unread().stream(), alsoUnread.stream()).toList(),
                run,
                PriorStates.of(survey, catalog),
                Baseline.of(snapshot.kubernetes()));
    }

    private UpshiftException refusal(List<StrategyEstimate> costs) {
        List<Finding> blockers = blockers();
        String otherWay = costs.stream()
                .filter(cost -> cost.obstacle() == null && cost.strategy() != Strategy.OFFLINE)
                .map(cost -> " Or plan with --strategy " + Names.of(cost.strategy()) + ", which nothing blocks.")
                .findFirst()
                .orElse("");
        return new UpshiftException(new Problem(
                Reason.BLOCKED,
                "No safe plan exists for %s as it stands: %s."
                        .formatted(survey.snapshot().cluster().name(), Words.count(blockers.size(), "blocker")),
                "Fix each blocker, then plan again." + otherWay,
                blockers));
    }
}
