package dev.upshift.plan.planner;

import dev.upshift.catalog.Catalog;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.plan.Direction;
import dev.upshift.plan.Plan;
import dev.upshift.plan.planner.addon.AddonTracks;
import dev.upshift.plan.planner.draft.ClusterIndex;
import dev.upshift.plan.planner.draft.Draft;
import dev.upshift.plan.planner.draft.PlanInputs;
import dev.upshift.plan.planner.draft.RequiredSources;
import dev.upshift.plan.planner.draft.StageDraft;
import dev.upshift.plan.planner.node.NodeTracks;
import java.util.List;

/** Plans the adoption and update of add-ons at the cluster's present version. */
public final class AddonsPlanner {
    private static final String STAGE = "addons";

    private final Catalog catalog;

    public AddonsPlanner(Catalog catalog) {
        this.catalog = catalog;
    }

    /** If no add-on needs an update, the plan only verifies the cluster. */
    public Plan plan(Snapshot snapshot, PlanInputs inputs) {
        RequiredSources.require(snapshot);
        ClusterIndex survey = new ClusterIndex(snapshot, inputs, Direction.UP);
        KubeVersion version = survey.version();
        new SettingsCheck(survey, version).check();

        Draft draft = new Draft(catalog, survey, version, inputs);
        AddonTracks addons = new AddonTracks(draft);
        NodeTracks nodes = new NodeTracks(draft);
        StageDraft stage = draft.beginStage(STAGE);
        stage.then(addons.follow(version));
        stage.then(addons.followNodes(version, nodes));
        addons.explainStaying(version);
        stage.end(version, nodes.goals(), addons.goals());
        Disclosures.of(draft).forEach(draft::note);
        return draft.finish(Plan.Operation.ADDONS, null, List.of());
    }
}
