package dev.upshift.plan.planner;

import dev.upshift.catalog.Catalog;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.settings.Strategy;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.plan.Direction;
import dev.upshift.plan.Plan;
import dev.upshift.plan.planner.draft.ClusterIndex;
import dev.upshift.plan.planner.draft.Draft;
import dev.upshift.plan.planner.draft.PlanInputs;
import dev.upshift.plan.planner.draft.RequiredSources;
import dev.upshift.plan.planner.node.NodePatching;
import dev.upshift.plan.planner.node.PatchOptions;
import java.util.TreeSet;

/** Plans newer AMIs for managed node groups, each at its present Kubernetes version. */
public record NodesPlanner(Catalog catalog) {
    /** If no node group needs a patch, the plan only verifies the cluster. */
    public Plan plan(Snapshot snapshot, PatchOptions options, PlanInputs inputs) {
        RequiredSources.require(snapshot);
        ClusterIndex index = ClusterIndex.of(snapshot, inputs, Direction.UP);
        KubeVersion version = index.version();
        new TreeSet<>(options.nodegroups()).forEach(index::requireGroup);
        index.pins()
                .release()
                .kubernetes()
                .filter(pinned -> !pinned.equals(version))
                .ifPresent(pinned -> {
                    throw UpshiftException.usage(
                            "The release file is for Kubernetes %s, but %s is at %s."
                                    .formatted(pinned, snapshot.cluster().name(), version),
                            "Use a release file for " + version
                                    + ", or change the version with 'upshift plan upgrade'.");
                });
        new SettingsCheck(index, version).check();
        new OptionsCheck(index, version, Strategy.LOCKSTEP).check();
        Draft draft = new Draft(catalog, index, version);
        new NodePatching(draft, options).write();
        return draft.finish(Plan.Operation.NODES);
    }
}
