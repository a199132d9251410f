package dev.upshift.plan.planner.migration;

import static dev.upshift.model.UpshiftException.usage;
import static java.util.Objects.requireNonNullElse;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.Owner;
import dev.upshift.model.Source;
import dev.upshift.model.Words;
import dev.upshift.model.aws.AmiType;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.ec2.LaunchTemplateVersion;
import dev.upshift.model.aws.ec2.ScalingGroupSettings;
import dev.upshift.model.aws.ec2.TrafficSource;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.planner.draft.ClusterIndex;
import dev.upshift.plan.planner.draft.Draft;
import dev.upshift.plan.planner.draft.Estimates;
import dev.upshift.plan.planner.draft.RequiredSources;
import dev.upshift.plan.planner.draft.StageDraft;
import dev.upshift.plan.planner.draft.Task;
import dev.upshift.plan.planner.draft.TaskChain;
import dev.upshift.plan.planner.node.NodeImages;
import dev.upshift.policy.Attachments;
import dev.upshift.policy.network.SubnetRoom;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Plans the stage that creates a replacement node group and retires the old one. */
public final class NodegroupReplacement {
    private static final Pattern GROUP_NAME = Pattern.compile("[A-Za-z0-9][\\w-]{0,62}");
    private static final Pattern AMI_TYPE = Pattern.compile("(AL2|AL2023|BOTTLEROCKET|WINDOWS)_\\w+|CUSTOM");
    private static final Pattern INSTANCE_TYPE = Pattern.compile("[a-z][a-z0-9-]*\\.[a-z0-9-]+");

    private final Draft draft;
    private final ClusterIndex index;
    private final Nodegroup old;
    private final ReplacementOptions wanted;
    private final AmiType amiType;

    public NodegroupReplacement(Draft draft, Nodegroup old, ReplacementOptions wanted) {
        this.draft = draft;
        this.old = old;
        this.wanted = wanted;
        index = draft.index();
        amiType = requireNonNullElse(wanted.amiType(), old.amiType().successor());
    }

    /** Adds the steps, and returns the replacement node group as it will be. */
    public Nodegroup write(StageDraft stage, KubeVersion version) {
        checkOptions(version);
        Nodegroup.Template template = template();
        Optional<ScalingGroupSettings> attached = index.details().scalingGroupOf(old.name());
        List<TrafficSource> sources =
                attached.map(ScalingGroupSettings::trafficSources).orElse(List.of());
        MigrationAction.CreateNodegroup creation = new MigrationAction.CreateNodegroup(
                name(), old.name(), version, amiType, release(version), instanceTypes(template), template, sources);
        Nodegroup replacement = creation.after(old);
        MoveDestination destination = new MoveDestination(replacement.name(), wanted.pin());
        destination.requireLabelOn(old, index);
        BootChanges.of(draft, old, replacement).forEach(draft::note);
        attached.flatMap(settings ->
                        new Attachments(index.snapshot().cluster(), settings).carriedOver(replacement.name()))
                .ifPresent(draft::note);
        checkSubnets(replacement);
        String types = replacement.instanceTypes().isEmpty() ? "" : " and " + Words.list(replacement.instanceTypes());
        String why = "Creates node group " + replacement.name()
                + " with the subnets, role, labels, taints, tags and sizes of " + old.name() + ", on " + amiType + types
                + ", and waits for its nodes.";
        Task create = Task.of("nodegroup/" + replacement.name() + "/create", creation, Estimates.SCALE_UP)
                .because(why);
        new NodegroupRetirement(draft, old, destination, replacement).write(stage, TaskChain.of(create));
        return replacement;
    }

    /** All the replacement nodes start while the old node group still uses its IP addresses. */
    private void checkSubnets(Nodegroup replacement) {
        SubnetRoom room = SubnetRoom.replacing(old.name(), replacement, index.snapshot());
        room.missingSubnets(old.ref()).ifPresent(draft::note);
        room.beforeLaunching(
                        replacement.scaling().desired(),
                        old.ref(),
                        "Creating node group " + replacement.name(),
                        " Or create a node group in other subnets yourself, then use 'upshift plan"
                                + " retire-nodegroup'.")
                .forEach(draft::note);
    }

    private void checkOptions(KubeVersion version) {
        Owner owner = index.ownerOf(old.ref());
        if (owner != Owner.UPSHIFT) {
            throw usage(
                    "Node group " + old.name() + " is managed by " + owner.title()
                            + ", so Upshift cannot create its replacement.",
                    "Add the new node group there, then use 'upshift plan retire-nodegroup'.");
        }
        if (!AMI_TYPE.matcher(amiType.name()).matches()) {
            throw usage(
                    "'" + amiType + "' is not an AMI type.",
                    "Name one as EKS spells it, such as AL2023_x86_64_STANDARD or BOTTLEROCKET_ARM_64.");
        }
        if (amiType.isAmazonLinux2()
                && version.isAfter(draft.catalog().calendar().lastAmazonLinux2())) {
            throw usage("EKS has no Amazon Linux 2 AMI for " + version + ".", "Name an AL2023 or Bottlerocket type.");
        }
        for (String type : wanted.instanceTypes()) {
            if (!INSTANCE_TYPE.matcher(type).matches()) {
                throw usage("'" + type + "' is not an instance type.", "Name one such as m7i.large.");
            }
        }
        if (amiType.equals(old.amiType())
                && wanted.instanceTypes().isEmpty()
                && wanted.launchTemplateVersion() == null
                && wanted.name() == null) {
            throw usage(
                    "The replacement for node group " + old.name() + " would be identical to it.",
                    "Add --ami-type or --instance-types.");
        }
    }

    private String name() {
        String name = wanted.name();
        if (name == null) {
            String suffix = amiType.family().equals(old.amiType().family())
                    ? "next"
                    : amiType.family().toLowerCase(Locale.ROOT);
            name = old.name() + "-" + suffix;
        }
        if (!GROUP_NAME.matcher(name).matches()) {
            throw usage(
                    "'" + name + "' cannot be a node group's name.",
                    "Use --name with at most 63 letters, digits, hyphens and underscores.");
        }
        if (index.snapshot().eks().nodegroup(name).isPresent()) {
            throw usage(
                    "Node group " + name + " already exists.",
                    ("Choose another --name for the replacement node group. If the existing one is the"
                                    + " replacement, run: upshift plan retire-nodegroup --nodegroup %s --to-nodegroup %s")
                            .formatted(old.name(), name));
        }
        return name;
    }

    private Nodegroup.@Nullable Template template() {
        Nodegroup.Template own = old.launchTemplate();
        Long number = wanted.launchTemplateVersion();
        if (own == null) {
            if (number != null || amiType.isCustom()) {
                throw usage(
                        "Node group " + old.name() + " has no launch template to take a version or an AMI from.",
                        "Create the new node group yourself, then use 'upshift plan retire-nodegroup'.");
            }
            return null;
        }
        RequiredSources.requireNone(index.snapshot().unreadOf(Source.Type.LAUNCH_TEMPLATES));
        Nodegroup.Template template = number == null ? own : new Nodegroup.Template(own.id(), number);
        LaunchTemplateVersion version = index.templateVersion(template)
                .orElseThrow(() -> usage(
                        "Launch template " + own.id() + " has no version " + template.version() + ".",
                        "Create it, or correct the number."));
        if (amiType.isCustom() == (version.imageId() == null)) {
            throw usage(
                    "Version %d of launch template %s names %s AMI, which is not compatible with the AMI type %s."
                            .formatted(template.version(), own.id(), amiType.isCustom() ? "no" : "an", amiType),
                    "Create a compatible version, and name it with --launch-template-version.");
        }
        return template;
    }

    /** EKS takes the instance types from the node group or from its launch template, and refuses to have both. */
    private List<String> instanceTypes(Nodegroup.@Nullable Template template) {
        boolean inTemplate = template != null
                && index.templateVersion(template)
                        .map(LaunchTemplateVersion::instanceType)
                        .isPresent();
        if (inTemplate && !wanted.instanceTypes().isEmpty()) {
            throw usage(
                    "The launch template of node group " + old.name()
                            + " sets the instance type, so --instance-types cannot be used.",
                    "Create a launch template version with the new type, or with none, and name it with"
                            + " --launch-template-version.");
        }
        if (inTemplate) {
            return List.of();
        }
        return wanted.instanceTypes().isEmpty() ? index.instanceTypesOf(old) : wanted.instanceTypes();
    }

    private @Nullable String release(KubeVersion version) {
        return amiType.isCustom() ? null : NodeImages.releaseOf(draft, amiType, version, name());
    }
}
