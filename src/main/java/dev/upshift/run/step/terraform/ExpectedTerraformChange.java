package dev.upshift.run.step.terraform;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.settings.TerraformSettings;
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
    private static ExpectedTerraformChange ofControlPlane(KubeVersion to, boolean forced) {
        return new ExpectedTerraformChange(UpdateSubject.CLUSTER, Map.of(Attribute.VERSION, to.toString()), forced);
    }

    private static ExpectedTerraformChange ofAddon(Action.UpdateAddon update) {
        return new ExpectedTerraformChange(
                UpdateSubject.addon(update.name()),
                Map.of(Attribute.ADDON_VERSION, update.to().toString()),
                false);
    }

    private static ExpectedTerraformChange ofNodegroup(Action.RollNodegroup update) {
        Map<Attribute, String> wanted = new EnumMap<>(Attribute.class);
        UpdateTemplates.of(update.image(), List.of())
                .ifPresent(template -> wanted.put(Attribute.TEMPLATE_VERSION, Long.toString(template.version())));
        if (update.image() instanceof NodeImage.EksRelease eks) {
            wanted.put(Attribute.VERSION, update.to().toString());
            Optional.ofNullable(eks.release()).ifPresent(release -> wanted.put(Attribute.RELEASE, release));
        }
        return new ExpectedTerraformChange(UpdateSubject.nodegroup(update.name()), wanted, update.force());
    }

    /** Empty for an action that Terraform cannot carry out. */
    static Optional<ExpectedTerraformChange> of(Action action) {
        if (action instanceof Action.UpgradeControlPlane upgrade) {
            return Optional.of(ofControlPlane(upgrade.to(), upgrade.force()));
        }
        if (action instanceof Action.RollBackControlPlane rollback) {
            return Optional.of(ofControlPlane(rollback.to(), rollback.force()));
        }
        if (action instanceof Action.UpdateAddon update) {
            return Optional.of(ofAddon(update));
        }
        return action instanceof Action.RollNodegroup update ? Optional.of(ofNodegroup(update)) : Optional.empty();
    }

    String requireAddressIn(TerraformPlan state, Origin origin, TerraformSettings root) {
        return addressIn(state, origin)
                .orElseThrow(
                        () -> new UpshiftException(
                                Reason.WRONG_CLUSTER,
                                "The Terraform state in %s does not contain %s of %s."
                                        .formatted(root.folder(), subject, origin.clusterArn()),
                                "Check terraform.folder and terraform.workspace in the settings. If Terraform does not manage this resource, set upshift as its owner."));
    }

    /** An ARN, unlike a name, tells one account's cluster from another's. */
    private Optional<String> addressIn(TerraformPlan state, Origin origin) {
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
