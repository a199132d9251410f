package dev.upshift.plan.planner.draft;

import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.plan.Action;
import dev.upshift.plan.Goal;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.NodeImage;
import dev.upshift.plan.Step;
import dev.upshift.policy.OutsideOwners;
import dev.upshift.policy.OwnerFields;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Lists the values that must be set in the cluster's infrastructure code, so that it does not undo the plan. */
final class OwnerNotes {
    private OwnerNotes() {}

    /** Returns the findings for owners other than Terraform. */
    static List<Finding> of(ClusterIndex survey, List<Step> steps) {
        List<Finding> findings = new ArrayList<>();
        for (OutsideOwners.Holding holding : OutsideOwners.of(survey.snapshot(), survey.settings())) {
            ObjectRef cluster = survey.snapshot().cluster().ref();
            // A snapshot has no stack tags for add-ons, which are usually declared together with their cluster.
            List<String> values = valuesToSet(
                    steps,
                    holding.owner(),
                    cluster,
                    resource -> holding.resources().contains(resource.kind().equals("Addon") ? cluster : resource));
            if (!values.isEmpty()) {
                findings.add(holding.warning(values));
            }
        }
        return findings;
    }

    /** The last value that the plan gives each of the owner's resources. */
    static List<String> valuesToSet(List<Step> steps, Owner owner, ObjectRef cluster, Predicate<ObjectRef> owned) {
        OwnerFields fields = new OwnerFields(owner);
        Map<ObjectRef, String> last = new LinkedHashMap<>();
        for (Step step : steps) {
            Action action = step.action();
            if (action instanceof Action.RollNodegroup roll) {
                last.put(
                        NodeSet.nodegroup(roll.name()).ref(),
                        "for node group " + roll.name() + ", " + valuesOf(roll, fields));
            } else if (action instanceof Action.UpdateAddon update) {
                last.put(
                        ObjectRef.of("Addon", update.name()),
                        "for add-on " + update.name() + ", " + fields.addonVersion(update.to()));
            } else if (action instanceof MigrationAction.DeleteNodegroup deletion) {
                last.put(
                        NodeSet.nodegroup(deletion.name()).ref(),
                        "no node group " + deletion.name() + ", which is deleted");
            } else if (!(action instanceof Action.Handoff)
                    && action.aim().orElse(null) instanceof Goal.ControlPlaneAt upgrade) {
                last.put(cluster, "for the cluster, " + fields.clusterVersion(upgrade.version()));
            }
        }
        last.keySet().removeIf(owned.negate());
        return List.copyOf(last.values());
    }

    private static String valuesOf(Action.RollNodegroup roll, OwnerFields fields) {
        if (!(roll.image() instanceof NodeImage.EksRelease eks)) {
            return "its new launch template version";
        }
        String release = eks.release() == null
                ? "any pinned AMI release to one of " + roll.to()
                : "any " + fields.releaseVersion(eks.release());
        return fields.nodegroupVersion(roll.to())
                        .map(version -> version + " and ")
                        .orElse("")
                + release;
    }
}
