package dev.upshift.run.step.node;

import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.ec2.LaunchTemplateVersion;
import dev.upshift.plan.Action;
import dev.upshift.plan.NodeImage;
import dev.upshift.plan.Plan;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the launch template versions that a plan's node group updates use. */
public final class UpdateTemplates {
    private UpdateTemplates() {}

    /** Names no plan, so that a plan made after a failed one finds the same version again. */
    static String descriptionOf(NodeImage.CustomAmi image) {
        return "Upshift: version " + image.source().version() + " with " + image.ami();
    }

    /** Empty if the update keeps the node group's launch template, or the version has not been created yet. */
    public static Optional<Nodegroup.Template> of(NodeImage image, List<LaunchTemplateVersion> versions) {
        if (image instanceof NodeImage.EksRelease release) {
            return Optional.ofNullable(release.template());
        }
        if (image instanceof NodeImage.CustomTemplate custom) {
            return Optional.of(custom.template());
        }
        NodeImage.CustomAmi ami = (NodeImage.CustomAmi) image;
        return versions.stream()
                .filter(version -> version.templateId().equals(ami.source().id()))
                .filter(version -> version.description().equals(descriptionOf(ami))
                        && ami.ami().equals(version.imageId()))
                .min(Comparator.comparingLong(LaunchTemplateVersion::version))
                .map(version -> new Nodegroup.Template(version.templateId(), version.version()));
    }

    public static String descriptionOf(Action.SetInstanceType change) {
        return "Upshift: version " + change.source().version() + " with " + change.instanceType();
    }

    /** Empty if the version is yet to be made. */
    public static Optional<Nodegroup.Template> of(Action.SetInstanceType change, List<LaunchTemplateVersion> versions) {
        if (change.instanceType() == null) {
            return Optional.of(change.source());
        }
        return versions.stream()
                .filter(version -> version.templateId().equals(change.source().id())
                        && version.description().equals(descriptionOf(change)))
                .min(Comparator.comparingLong(LaunchTemplateVersion::version))
                .map(version -> new Nodegroup.Template(version.templateId(), version.version()));
    }

    public static Stream<Action.RollNodegroup> rollsOf(String nodegroup, Plan plan) {
        return plan.actions(Action.RollNodegroup.class)
                .filter(roll -> roll.name().equals(nodegroup));
    }
}
