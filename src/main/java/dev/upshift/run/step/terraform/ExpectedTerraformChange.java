package dev.upshift.run.step.terraform;

import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.terraform.Attribute;
import dev.upshift.model.terraform.Resource;
import dev.upshift.model.terraform.ResourceKind;
import dev.upshift.model.terraform.TerraformPlan;
import dev.upshift.plan.Action;
import dev.upshift.plan.NodeImage;
import dev.upshift.plan.Origin;
import dev.upshift.run.step.node.UpdateTemplates;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The change that a step expects in Terraform's plan.
 *
 * @param wanted the attributes that the step's resource must have afterwards
 * @param forced the user gave the explicit flag to force the update
 */
record ExpectedTerraformChange(UpdateSubject subject, Map<Attribute, String> wanted, boolean forced) {
    static ExpectedTerraformChange of(Action action) {
        if (action instanceof Action.UpgradeControlPlane hop) {
            return new ExpectedTerraformChange(
                    UpdateSubject.CLUSTER, Map.of(Attribute.VERSION, hop.to().toString()), hop.force());
        }
        if (action instanceof Action.RollBackControlPlane back) {
            return new ExpectedTerraformChange(
                    UpdateSubject.CLUSTER, Map.of(Attribute.VERSION, back.to().toString()), back.force());
        }
        if (action instanceof Action.UpdateAddon update) {
            return new ExpectedTerraformChange(
                    UpdateSubject.addon(update.name()),
                    Map.of(Attribute.ADDON_VERSION, update.to().toString()),
                    false);
        }
        Action.RollNodegroup roll = (Action.RollNodegroup) action;
        Map<Attribute, String> wanted = new EnumMap<>(Attribute.class);
        UpdateTemplates.of(roll.image(), List.of())
                .ifPresent(template -> wanted.put(Attribute.TEMPLATE_VERSION, Long.toString(template.version())));
        if (roll.image() instanceof NodeImage.EksRelease eks) {
            wanted.put(Attribute.VERSION, roll.to().toString());
            Optional.ofNullable(eks.release()).ifPresent(release -> wanted.put(Attribute.RELEASE, release));
        }
        return new ExpectedTerraformChange(UpdateSubject.nodegroup(roll.name()), wanted, roll.force());
    }

    /** An ARN, unlike a name, tells one account's cluster from another's. */
    Optional<String> addressIn(TerraformPlan state, Origin origin) {
        boolean holdsCluster = state.all(ResourceKind.CLUSTER)
                .anyMatch(cluster -> cluster.before(Attribute.ARN)
                        .filter(arn -> arn.is(origin.clusterArn()))
                        .isPresent());
        return state.resources().stream()
                .filter(resource -> holdsCluster
                        && resource.managed()
                        && resource.belongsTo(origin.clusterName())
                        && resource.subject().equals(Optional.of(subject)))
                .filter(resource -> resource.before(Attribute.ARN)
                        .filter(arn -> !arn.text().startsWith(accountOf(origin)))
                        .isEmpty())
                .map(Resource::address)
                .findFirst();
    }

    private static String accountOf(Origin origin) {
        return origin.clusterArn().substring(0, origin.clusterArn().lastIndexOf(':'));
    }
}
