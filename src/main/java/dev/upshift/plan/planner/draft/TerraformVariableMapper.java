package dev.upshift.plan.planner.draft;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.Version;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.settings.TerraformSettings;
import dev.upshift.plan.Direction;
import dev.upshift.plan.NodeImage;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Maps each change to the Terraform variables that make it. Without variables, Upshift cannot make the change through
 * Terraform.
 *
 * @param variables none unless the settings name a root module
 */
public record TerraformVariableMapper(ClusterIndex index, TerraformSettings.Variables variables) {
    public static TerraformVariableMapper of(ClusterIndex index) {
        TerraformSettings root = index.settings().run().terraform();
        return new TerraformVariableMapper(index, root == null ? TerraformSettings.Variables.NONE : root.variables());
    }

    public Map<String, String> ofCluster(KubeVersion to) {
        String name = variables.cluster();
        return name == null || !owns(index.snapshot().cluster().ref()) ? Map.of() : Map.of(name, to.toString());
    }

    public Map<String, String> ofAddon(IndexedAddon addon, Version to) {
        String name = variables.addons().get(addon.name());
        return name == null || addon.managed() == null || !owns(addon.ref()) ? Map.of() : Map.of(name, to.toString());
    }

    /** Empty unless every value that the update needs has a variable. Without one for the AMI release, EKS picks it. */
    public Map<String, String> ofNodegroup(Nodegroup group, KubeVersion to, NodeImage image) {
        TerraformSettings.Group names = variables.group(group.name());
        Map<String, String> values = new TreeMap<>();
        Nodegroup.Template template;
        if (!owns(group.ref())) {
            return Map.of();
        } else if (image instanceof NodeImage.CustomTemplate custom) {
            template = custom.template();
        } else if (image instanceof NodeImage.EksRelease eks && keepsVersion(group, to)) {
            // Setting the Kubernetes version again would change nothing, so the release needs its own variable.
            template = eks.template();
            if (eks.release() != null && names.releaseVersion() != null) {
                values.put(names.releaseVersion(), eks.release());
            } else if (!Objects.equals(eks.release(), group.releaseVersion())) {
                return Map.of();
            }
        } else if (image instanceof NodeImage.EksRelease eks && names.version() != null) {
            template = eks.template();
            values.put(names.version(), to.toString());
            if (names.releaseVersion() != null && eks.release() != null) {
                values.put(names.releaseVersion(), eks.release());
            }
        } else {
            return Map.of();
        }
        return withTemplate(values, template, names);
    }

    private static Map<String, String> withTemplate(
            Map<String, String> values, Nodegroup.@Nullable Template template, TerraformSettings.Group names) {
        if (template != null) {
            if (names.launchTemplateVersion() == null) {
                return Map.of();
            }
            values.put(names.launchTemplateVersion(), Long.toString(template.version()));
        }
        return values;
    }

    private boolean keepsVersion(Nodegroup group, KubeVersion to) {
        return index.direction() == Direction.UP
                && index.nodes().stream()
                        .anyMatch(nodes ->
                                group.equals(nodes.group()) && nodes.oldest().equals(to));
    }

    /** Returns the image as the variables specify it. */
    public NodeImage asSet(Nodegroup group, NodeImage image) {
        return image instanceof NodeImage.EksRelease eks
                        && variables.group(group.name()).releaseVersion() == null
                ? new NodeImage.EksRelease(null, eks.template())
                : image;
    }

    /**
     * With one variable for both, Terraform cannot roll a node group back before its cluster, which is the only order
     * that EKS allows.
     */
    public boolean followsCluster(Nodegroup group) {
        return owns(group.ref())
                && variables.cluster() != null
                && variables.cluster().equals(variables.group(group.name()).version());
    }

    public boolean canEmpty(Nodegroup group) {
        return owns(group.ref()) && variables.group(group.name()).canBeEmptied();
    }

    private boolean owns(ObjectRef resource) {
        return index.ownerOf(resource) == Owner.TERRAFORM;
    }
}
