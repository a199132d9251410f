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
public record UpgradePlanner(Catalog catalog) {

    /** @throws UpshiftException when the inputs cannot be used, or with every blocker when no safe plan exists */
    public Plan plan(Snapshot snapshot, KubeVersion to, Strategy strategy, PlanInputs given) {
        RequiredSources.require(snapshot);
        Pins pins = Pins.of(given.options());
        pins.requireReachable(snapshot, catalog);
        PlanInputs inputs = given.options().release() == null ? given : pins.over(given, snapshot, catalog);
        ClusterIndex index = ClusterIndex.of(snapshot, inputs, Direction.UP);
        TargetVersion.check(index, catalog, to);
        new SettingsCheck(index, to).check();
        SettingsCheck.checkCharts(inputs.settings(), catalog);
        new OptionsCheck(index, to, strategy).check();

        Draft chosen = draft(index, to, strategy);
        List<StrategyEstimate> estimates = Arrays.stream(Strategy.values())
                .map(each -> StrategyEstimates.of(each, each == strategy ? chosen : draft(index, to, each)))
                .toList();
        return chosen.finish(Plan.Operation.UPGRADE, strategy, estimates);
    }

    private Draft draft(ClusterIndex index, KubeVersion to, Strategy strategy) {
        Draft draft = new Draft(catalog, index, to);
        if (strategy == Strategy.OFFLINE) {
            new OfflineStage(draft).write();
        } else {
            new UpgradeStages(draft, strategy).write();
        }
        Disclosures.of(draft).forEach(draft::note);
        index.pins().shortfalls(draft).forEach(draft::note);
        return draft;
    }
}
