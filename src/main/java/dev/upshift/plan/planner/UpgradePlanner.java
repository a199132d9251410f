package dev.upshift.plan.planner;

import dev.upshift.catalog.Catalog;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.settings.Strategy;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.plan.Direction;
import dev.upshift.plan.Plan;
import dev.upshift.plan.StrategyEstimate;
import dev.upshift.plan.planner.draft.ClusterIndex;
import dev.upshift.plan.planner.draft.Draft;
import dev.upshift.plan.planner.draft.Pins;
import dev.upshift.plan.planner.draft.PlanInputs;
import dev.upshift.plan.planner.draft.RequiredSources;
import dev.upshift.plan.planner.offline.OfflineStage;
import java.util.Arrays;
import java.util.List;

/** Plans an upgrade to a later Kubernetes version, or updates older nodes to the control plane's current version. */
public final class UpgradePlanner {
    private final Catalog catalog;

    public UpgradePlanner(Catalog catalog) {
        this.catalog = catalog;
    }

    /** @throws UpshiftException when the inputs cannot be used, or with every blocker when no safe plan exists */
    public Plan plan(Snapshot snapshot, KubeVersion to, Strategy strategy, PlanInputs given) {
        RequiredSources.require(snapshot);
        Pins pins = Pins.of(given.options());
        pins.requireReachable(snapshot, catalog);
        PlanInputs inputs = given.options().release() == null ? given : pins.over(given, snapshot, catalog);
        ClusterIndex survey = new ClusterIndex(snapshot, inputs, Direction.UP);
        TargetVersion.check(survey, catalog, to);
        new SettingsCheck(survey, to).check();
        SettingsCheck.checkCharts(inputs.settings(), catalog);
        new OptionsCheck(survey, to, strategy).check();

        Draft chosen = draft(survey, to, strategy, inputs);
        List<StrategyEstimate> costs = Arrays.stream(Strategy.values())
                .map(each -> StrategyEstimates.of(each, each == strategy ? chosen : draft(survey, to, each, inputs)))
                .toList();
        return chosen.finish(Plan.Operation.UPGRADE, strategy, costs);
    }

    private Draft draft(ClusterIndex survey, KubeVersion to, Strategy strategy, PlanInputs inputs) {
        Draft draft = new Draft(catalog, survey, to, inputs);
        if (strategy == Strategy.OFFLINE) {
            new OfflineStage(draft).write();
        } else {
            new UpgradeStages(draft, strategy).write();
        }
        Disclosures.of(draft).forEach(draft::note);
        survey.pins().shortfalls(draft).forEach(draft::note);
        return draft;
    }
}
