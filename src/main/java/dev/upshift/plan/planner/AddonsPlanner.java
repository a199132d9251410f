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

/** Plans the adoption and update of add-ons at the cluster's present version. */
public record AddonsPlanner(Catalog catalog) {

    /** If no add-on needs an update, the plan only verifies the cluster. */
    public Plan plan(Snapshot snapshot, PlanInputs inputs) {
        RequiredSources.require(snapshot);
        ClusterIndex index = ClusterIndex.of(snapshot, inputs, Direction.UP);
        KubeVersion version = index.version();
        new SettingsCheck(index, version).check();

        Draft draft = new Draft(catalog, index, version);
        AddonTracks addons = new AddonTracks(draft);
        NodeTracks nodes = new NodeTracks(draft);
        StageDraft stage = draft.beginStage("addons");
        stage.then(addons.follow(version));
        stage.then(addons.followNodes(version, nodes));
        addons.explainStaying(version);
        stage.end(version, nodes.goals(), addons.goals());
        Disclosures.of(draft).forEach(draft::note);
        return draft.finish(Plan.Operation.ADDONS);
    }
}
