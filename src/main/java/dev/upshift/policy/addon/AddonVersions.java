package dev.upshift.policy.addon;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.Version;
import dev.upshift.model.aws.AddonVersion;
import dev.upshift.model.kube.AddonInstall;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Choices among the builds that EKS offers. The order of the list that is passed in means nothing. */
public final class AddonVersions {
    private static final Comparator<AddonVersion> BY_VERSION = Comparator.comparing(AddonVersion::version);

    private AddonVersions() {}

    /**
     * The build at which a self-managed add-on is adopted: the oldest that fits the cluster and is not older than the
     * running image, so that adoption changes as little as it can. Where the tag is no version, EKS's default.
     */
    public static Optional<AddonVersion> forAdoption(
            AddonInstall install, List<AddonVersion> builds, KubeVersion cluster) {
        List<AddonVersion> fitting = builds.stream()
                .filter(build -> install.addon().is(build.addon()) && build.fits(cluster))
                .toList();
        Optional<Version> running = install.image().version();
        if (running.isEmpty()) {
            return defaultFor(fitting, cluster);
        }
        return fitting.stream()
                .filter(build -> build.version().isAtLeast(running.get()))
                .min(BY_VERSION);
    }

    /** The build, among one add-on's, that EKS marks as its default for a cluster version. */
    public static Optional<AddonVersion> defaultFor(List<AddonVersion> builds, KubeVersion cluster) {
        return builds.stream()
                .filter(build -> build.defaultFor().contains(cluster))
                .max(BY_VERSION);
    }
}
