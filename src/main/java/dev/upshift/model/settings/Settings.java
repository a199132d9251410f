package dev.upshift.model.settings;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.Version;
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
        RunSettings run,
        Moves moves,
        Map<String, ChartSource> charts,
        Map<String, ComponentMode> components) {
    public static final Settings DEFAULTS =
            new Settings(new Addons(Builds.COMPATIBLE, Map.of()), Map.of(), List.of(), RunSettings.DEFAULTS);

    public Settings(Addons addons, Map<String, Group> nodegroups, List<Ownership> owners, RunSettings run) {
        this(addons, nodegroups, owners, run, Moves.DEFAULTS, Map.of());
    }

    public Settings(
            Addons addons,
            Map<String, Group> nodegroups,
            List<Ownership> owners,
            RunSettings run,
            Moves moves,
            Map<String, ChartSource> charts) {
        this(addons, nodegroups, owners, run, moves, charts, Map.of());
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
            @Nullable String repository, @Nullable String chart, Map<Version, String> versions) {
        public static final ChartSource DEFAULTS = new ChartSource(null, null, Map.of());
    }

    /**
     * @param canaryImage runs until it is stopped, as a non-root user
     * @param dnsImage has {@code sleep} and {@code nslookup}
     * @param scalingGroups for each self-managed Auto Scaling group, its launch template version at each version
     */
    public record Moves(Image canaryImage, Image dnsImage, Map<String, Map<KubeVersion, Long>> scalingGroups) {
        public static final Moves DEFAULTS = new Moves(
                new Image("public.ecr.aws/eks-distro/kubernetes/pause:3.9"),
                new Image("public.ecr.aws/docker/library/busybox:stable"),
                Map.of());
    }

    /** A pin names the version that an add-on has at the end of the plan. */
    public record Addons(Builds builds, Map<String, Version> pins) {}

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
     */
    public record Group(@Nullable Integer maxUnavailable, Map<KubeVersion, ImageChoice> images) {
        public static final Group DEFAULTS = new Group(null, Map.of());
    }

    /** Exactly one of the two is set. */
    public record ImageChoice(
            @Nullable Long launchTemplateVersion, @Nullable String ami) {}

    /** The first entry that matches a resource decides who changes it. */
    public record Ownership(ObjectPattern object, Owner owner) {}

    public Group group(String name) {
        return nodegroups.getOrDefault(name, Group.DEFAULTS);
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
}
