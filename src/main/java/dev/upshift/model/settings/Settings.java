package dev.upshift.model.settings;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.Version;
import dev.upshift.model.kube.AddonInstall;
import dev.upshift.model.kube.Image;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The user's settings. Those in {@code run} control how a plan is applied, and the others how it is made. */
public record Settings(
        Addons addons,
        Map<String, Group> nodegroups,
        List<Ownership> owners,
        @Key.Inline RunSettings run,
        CanaryImages canary,
        Map<String, ScalingGroup> scalingGroups,
        Map<String, ChartSource> charts,
        Map<String, ComponentMode> components) {
    public static final Settings DEFAULTS =
            new Settings(new Addons(Builds.COMPATIBLE, Map.of()), Map.of(), List.of(), RunSettings.DEFAULTS);

    public Settings(Addons addons, Map<String, Group> nodegroups, List<Ownership> owners, RunSettings run) {
        this(addons, nodegroups, owners, run, CanaryImages.DEFAULTS, Map.of(), Map.of(), Map.of());
    }

    public Settings withAddons(Addons other) {
        return new Settings(other, nodegroups, owners, run, canary, scalingGroups, charts, components);
    }

    /** The treatment of a component whose installed version does not support one of the plan's Kubernetes versions. */
    public enum ComponentMode {
        /** Upshift upgrades it with Helm. */
        UPGRADE,
        /** The plan has a manual step for it. */
        MANUAL,
        /** The plan leaves it as it is. */
        SKIP
    }

    /**
     * The source of a component's Helm chart. For Karpenter and the load balancer controller, each part has a default.
     *
     * @param versions the chart's version for each of the application's
     */
    public record ChartSource(
            @Key.Location(unless = ".*://.*") @Nullable String repository,

            @Key.Matches(regex = WORD, expected = "a chart's name") @Nullable
            String chart,

            Map<Version, @Key.Matches(regex = WORD, expected = "a chart's version") String> versions) {
        private static final String WORD = "\\w[\\w.+-]*";
        public static final ChartSource DEFAULTS = new ChartSource(null, null, Map.of());

        /** No message repeats a URL, which may hold a password. */
        public ChartSource {
            if (repository != null && repository.contains("://")) {
                repository = repository.replaceFirst("(?<=[^/:])/+$", "");
                if (!repository.matches("(oci|https?)://[^/@\\s]+(/\\S*)?")) {
                    throw new Key.Invalid(
                            "repository",
                            "must be an oci or https URL with no user name or password, since it is copied into plans",
                            "Log in with 'helm registry login', or name a folder of packaged charts.");
                }
            }
        }
    }

    /**
     * @param image runs until it is stopped, as a non-root user
     * @param dnsImage has {@code sleep} and {@code nslookup}
     */
    @Key.IfSingleValue(
            fix =
                    "This section names the images of test pods. To try new nodes on a canary, set nodegroups.NAME.canary, where NAME can be \"*\", or use --canary.")
    public record CanaryImages(
            @Key.Default(PAUSE) @Key.Matches(regex = FORM, expected = EXPECTED)
            Image image,

            @Key.Default(BUSYBOX) @Key.Matches(regex = FORM, expected = EXPECTED)
            Image dnsImage) {
        private static final String FORM = "\\w[\\w.:/@-]*";
        private static final String EXPECTED = "an image, such as registry.example.com/pause:3.9";
        private static final String PAUSE = "public.ecr.aws/eks-distro/kubernetes/pause:3.9";
        private static final String BUSYBOX = "public.ecr.aws/docker/library/busybox:stable";
        public static final CanaryImages DEFAULTS = new CanaryImages(new Image(PAUSE), new Image(BUSYBOX));
    }

    /** A self-managed Auto Scaling group, with its launch template version for each Kubernetes version. */
    public record ScalingGroup(Map<KubeVersion, @Key.Range(min = 1) Long> launchTemplateVersions) {}

    /** A pin names the version that an add-on has at the end of the plan. */
    public record Addons(@Key.Default("compatible") Builds builds, Map<String, Version> pins) {}

    public enum Builds {
        DEFAULT,
        LATEST,
        /** The VPC CNI, CoreDNS and kube-proxy take EKS's default version. Any other add-on moves only as far as it must. */
        COMPATIBLE
    }

    /**
     * @param maxUnavailable how many nodes EKS replaces at a time during Upshift's node group updates; the original
     *     value is restored afterwards
     * @param images the image to update to at each version; a node group with a custom AMI needs one for every update
     * @param canary how many nodes try each new version first, unless {@code --canary} says otherwise
     */
    public record Group(
            @Key.Range(min = 1, max = 100) @Nullable Integer maxUnavailable,
            Map<KubeVersion, ImageChoice> images,
            @Key.NotEmpty @Nullable CanarySize canary) {
        public static final Group DEFAULTS = new Group(null, Map.of());

        public Group(@Nullable Integer maxUnavailable, Map<KubeVersion, ImageChoice> images) {
            this(maxUnavailable, images, null);
        }
    }

    @Key.ExactlyOne(
            of = {"ami", "launchTemplateVersion"},
            fix = "Name the AMI, or a launch template version that uses it.")
    public record ImageChoice(
            @Key.Range(min = 1) @Nullable Long launchTemplateVersion,

            @Key.Matches(regex = "ami-[0-9a-z]+", expected = "an AMI ID, such as ami-0123456789abcdef0") @Nullable
            String ami) {}

    /** The first entry that matches a resource decides who changes it. */
    public record Ownership(ObjectPattern object, Owner owner) {}

    public Group group(String name) {
        return NamePatterns.entryFor(name, nodegroups).orElse(Group.DEFAULTS);
    }

    public Map<KubeVersion, Long> templateVersions(String scalingGroup) {
        return scalingGroups
                .getOrDefault(scalingGroup, new ScalingGroup(Map.of()))
                .launchTemplateVersions();
    }

    public Owner ownerOfAws(ObjectRef resource) {
        return ownerOf(resource).orElse(run.terraform() == null ? Owner.UPSHIFT : Owner.TERRAFORM);
    }

    public Optional<Owner> ownerOf(ObjectRef object) {
        return owners.stream()
                .filter(entry -> entry.object().matches(object))
                .map(Ownership::owner)
                .findFirst();
    }

    /** The owner of a self-managed add-on, which the settings may name as an add-on or by its workload. */
    public Owner ownerOf(AddonInstall install) {
        return ownerOf(ObjectKind.ADDON.named(install.addon().addonName()))
                .or(() -> ownerOf(install.addon().workload()))
                .orElse(install.owner());
    }
}
