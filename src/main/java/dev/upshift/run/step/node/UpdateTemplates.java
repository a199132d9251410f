package dev.upshift.run.step.node;

import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.ec2.LaunchTemplateVersion;
import dev.upshift.plan.Action;
import dev.upshift.plan.NodeImage;
import dev.upshift.plan.Plan;
import dev.upshift.run.step.api.StepContext;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds and creates the launch template versions that a plan's node group updates use. */
public final class UpdateTemplates {
    private UpdateTemplates() {}

    /** Names no plan, so that a plan made after a failed one finds the same version again. */
    private static String descriptionOf(NodeImage.CustomAmi image) {
        return "Upshift: version " + image.source().version() + " with " + image.ami();
    }

    public static void create(NodeImage.CustomAmi image, StepContext context) {
        context.change(
                "Creating a version of launch template " + image.source().id() + " with " + image.ami() + ".",
                writers -> writers.ec2()
                        .createLaunchTemplateVersion(
                                image.source(), image.ami(), descriptionOf(image), context.token("launch-template")));
    }

    /** Empty if the update keeps the node group's launch template, or the version has not been created yet. */
    public static Optional<Nodegroup.Template> of(NodeImage image, List<LaunchTemplateVersion> versions) {
        return image instanceof NodeImage.CustomAmi ami
                ? firstOf(
                        versions.stream().filter(version -> ami.ami().equals(version.imageId())),
                        ami.source(),
                        descriptionOf(ami))
                : Optional.ofNullable(image.template());
    }

    public static String descriptionOf(Action.SetInstanceType change) {
        return "Upshift: version " + change.source().version() + " with " + change.instanceType();
    }

    /** Empty if the version is yet to be made. */
    public static Optional<Nodegroup.Template> of(Action.SetInstanceType change, List<LaunchTemplateVersion> versions) {
        return change.instanceType() == null
                ? Optional.of(change.source())
                : firstOf(versions.stream(), change.source(), descriptionOf(change));
    }

    private static Optional<Nodegroup.Template> firstOf(
            Stream<LaunchTemplateVersion> versions, Nodegroup.Template source, String description) {
        return versions.filter(version -> version.templateId().equals(source.id())
                        && version.description().equals(description))
                .min(Comparator.comparingLong(LaunchTemplateVersion::version))
                .map(version -> new Nodegroup.Template(version.templateId(), version.version()));
    }

    public static Stream<Action.RollNodegroup> updatesOf(String nodegroup, Plan plan) {
        return plan.actions(Action.RollNodegroup.class)
                .filter(update -> update.name().equals(nodegroup));
    }
}
