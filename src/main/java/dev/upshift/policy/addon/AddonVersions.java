package dev.upshift.policy.addon;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.Version;
import dev.upshift.model.aws.AddonVersion;
import dev.upshift.model.kube.AddonInstall;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Selects among the add-on versions that EKS offers. The order of the list that is passed in does not matter. */
public final class AddonVersions {
    private static final Comparator<AddonVersion> BY_VERSION = Comparator.comparing(AddonVersion::version);

    private AddonVersions() {}

    /**
     * The version at which a self-managed add-on is adopted: the oldest that is compatible with the cluster and not
     * older than the running image, so that adoption changes as little as it can. If the tag is not a version, EKS's
     * default.
     */
    public static Optional<AddonVersion> forAdoption(
            AddonInstall install, List<AddonVersion> offered, KubeVersion cluster) {
        List<AddonVersion> fitting = offered.stream()
                .filter(offer -> install.addon().is(offer.addon()) && offer.fits(cluster))
                .toList();
        Optional<Version> running = install.image().version();
        if (running.isEmpty()) {
            return defaultFor(fitting, cluster);
        }
        return fitting.stream()
                .filter(offer -> offer.version().isAtLeast(running.get()))
                .min(BY_VERSION);
    }

    /** The add-on version that EKS marks as its default for a cluster version. */
    public static Optional<AddonVersion> defaultFor(List<AddonVersion> offered, KubeVersion cluster) {
        return offered.stream()
                .filter(offer -> offer.defaultFor().contains(cluster))
                .max(BY_VERSION);
    }
}
