package dev.upshift.plan.planner;

import dev.upshift.catalog.Catalog;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Snapshot;
import dev.upshift.model.settings.Strategy;
import dev.upshift.plan.Cost;
import dev.upshift.plan.Direction;
import dev.upshift.plan.Plan;
import java.util.Arrays;
import java.util.List;

/** Plans the way to a later Kubernetes version, or brings lagging nodes level with the present one. */
public final class UpgradePlanner {
    private final Catalog catalog;

    public UpgradePlanner(Catalog catalog) {
        this.catalog = catalog;
    }

    /** @throws UpshiftException when the inputs cannot be used, or with every blocker when no safe plan exists */
    public Plan plan(Snapshot snapshot, KubeVersion to, Strategy strategy, PlanInputs given) {
        Evidence.require(snapshot);
        Pins pins = Pins.of(given.options());
        pins.requireReachable(snapshot, catalog);
        PlanInputs inputs = given.options().release() == null ? given : pins.over(given, snapshot, catalog);
        Survey survey = new Survey(snapshot, inputs, Direction.UP);
        TargetVersion.check(survey, catalog, to);
        new SettingsCheck(survey, to).check();
        SettingsCheck.checkCharts(inputs.settings(), catalog);
        new OptionsCheck(survey, to, strategy).check();

        Draft chosen = draft(survey, to, strategy, inputs);
        List<Cost> costs = Arrays.stream(Strategy.values())
                .map(each -> Costs.of(each, each == strategy ? chosen : draft(survey, to, each, inputs)))
                .toList();
        return chosen.finish(Plan.Operation.UPGRADE, strategy, costs);
    }

    private Draft draft(Survey survey, KubeVersion to, Strategy strategy, PlanInputs inputs) {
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
