package dev.upshift.policy.addon;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Version;
import dev.upshift.model.aws.AddonVersion;
import dev.upshift.model.settings.Settings;
import dev.upshift.policy.SkewPolicy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses one add-on's version at each point of the upgrade. No choice for an upgrade is older than the version before
 * it.
 */
public final class AddonVersionChoice {
    /** A chosen version and the reason for it, worded as the end of a sentence. */
    public record Pick(AddonVersion build, String reason) {}

    private final String addon;
    private final List<AddonVersion> offered;
    private final Settings.Builds policy;
    private final @Nullable Version pin;
    private final KubeVersion target;
    private final Map<KubeVersion, Optional<Version>> ceilings = new HashMap<>();

    /** @param offered the add-on's versions, oldest first */
    public AddonVersionChoice(String addon, List<AddonVersion> offered, Settings.Addons settings, KubeVersion target) {
        this.addon = addon;
        this.offered = offered;
        // EKS chooses a default for each Kubernetes version only for these three. For most others it is the newest.
        boolean followsDefault = settings.builds() == Settings.Builds.COMPATIBLE
                && DefaultAddon.named(addon).isPresent();
        policy = followsDefault ? Settings.Builds.DEFAULT : settings.builds();
        pin = settings.pins().get(addon);
        this.target = target;
    }

    public static boolean suits(AddonVersion offer, KubeVersion cluster) {
        return offer.fits(cluster)
                && (!DefaultAddon.KUBE_PROXY.is(offer.addon())
                        || SkewPolicy.allows(cluster, offer.version().asKubeVersion()));
    }

    public boolean suits(@Nullable Version version, KubeVersion cluster) {
        return find(version).filter(offer -> suits(offer, cluster)).isPresent();
    }

    public Optional<AddonVersion> find(@Nullable Version version) {
        return offered.stream().filter(offer -> offer.version().equals(version)).findFirst();
    }

    public boolean isPinned() {
        return pin != null;
    }

    /** The add-on version to stay on at a cluster version. It may be the installed one. */
    public Optional<Pick> at(KubeVersion cluster, @Nullable Version installed) {
        List<AddonVersion> candidates = candidates(cluster, installed);
        if (candidates.isEmpty()) {
            return Optional.empty();
        }
        AddonVersion newest = candidates.get(candidates.size() - 1);
        if (pin != null && cluster.equals(target)) {
            return Optional.of(new Pick(newest, "the version that the settings pin"))
                    .filter(pick -> pick.build().version().equals(pin));
        }
        if (policy == Settings.Builds.LATEST) {
            return Optional.of(
                    new Pick(newest, "the newest version for " + cluster + (pin == null ? "" : " up to the pin")));
        }
        Optional<AddonVersion> byDefault =
                policy == Settings.Builds.DEFAULT ? AddonVersions.defaultFor(candidates, cluster) : Optional.empty();
        return Optional.of(byDefault
                .map(offer -> new Pick(offer, "EKS's default for " + cluster))
                .orElse(new Pick(candidates.get(0), "the nearest version that supports " + cluster)));
    }

    /** Whether the add-on moves only when it has to. */
    public boolean staysWhileSupported() {
        return policy == Settings.Builds.COMPATIBLE && pin == null;
    }

    public boolean lagsTooFarBehind(@Nullable Version installed, KubeVersion cluster) {
        return DefaultAddon.KUBE_PROXY.is(addon)
                && installed != null
                && SkewPolicy.isTooOld(installed.asKubeVersion(), cluster);
    }

    /**
     * The update that has to come before the control plane's upgrade to {@code next}: to a version that supports both
     * sides, or else at least the present one.
     */
    public Optional<Pick> before(KubeVersion next, @Nullable Version installed) {
        KubeVersion present = next.previous();
        if (suits(installed, present) && suits(installed, next)) {
            return Optional.empty();
        }
        return across(next, installed)
                .map(offer -> new Pick(offer, "which is compatible with both " + present + " and " + next))
                .or(() -> !suits(installed, present) || lagsTooFarBehind(installed, next)
                        ? at(present, installed)
                        : Optional.empty());
    }

    /** Whether a rollback to the target can leave it. An image that EKS does not list is judged by version skew alone. */
    public boolean survivesRollback(Version installed) {
        return find(installed)
                .map(offer -> suits(offer, target))
                .orElse(!DefaultAddon.KUBE_PROXY.is(addon)
                        || !installed.asKubeVersion().isAfter(target));
    }

    /** The newest earlier version that supports the target, and if possible the present Kubernetes version too. */
    public Optional<AddonVersion> forRollback(Version installed) {
        return offered.stream()
                .filter(offer -> offer.version().isBefore(installed) && suits(offer, target))
                .max(Comparator.comparing((AddonVersion offer) -> offer.fits(target.next()))
                        .thenComparing(AddonVersion::version));
    }

    /** The versions to install in turn, ending with {@code to}. The VPC CNI moves one minor at a time, up or down. */
    public List<AddonVersion> stepsTo(AddonVersion to, @Nullable Version installed, KubeVersion cluster) {
        if (to.version().equals(installed)) {
            return List.of();
        }
        List<AddonVersion> steps = new ArrayList<>();
        if (installed != null && DefaultAddon.VPC_CNI.is(addon)) {
            steps.addAll(minorsBetween(to.version(), installed, cluster));
            Collections.reverse(steps);
            steps.addAll(minorsBetween(installed, to.version(), cluster));
        }
        steps.add(to);
        return steps;
    }

    /**
     * A version that is compatible before and after an upgrade: if possible the one wanted afterwards, to save an
     * update.
     */
    public Optional<AddonVersion> across(KubeVersion next, @Nullable Version installed) {
        List<AddonVersion> spanning = candidates(next, installed).stream()
                .filter(offer -> suits(offer, next.previous()))
                .toList();
        return Stream.of(next, next.previous())
                .flatMap(side -> at(side, installed).stream())
                .map(Pick::build)
                .filter(spanning::contains)
                .findFirst()
                .or(() -> spanning.stream().findFirst());
    }

    /**
     * The oldest of the versions that stay compatible the longest, unless the installed one stays compatible as long.
     */
    public Optional<Pick> longestLasting(KubeVersion cluster, @Nullable Version installed) {
        int toBeat =
                find(installed).map(offer -> versionsServed(offer, cluster)).orElse(0);
        return candidates(cluster, installed).stream()
                .filter(offer -> versionsServed(offer, cluster) > toBeat)
                .min(Comparator.comparing((AddonVersion offer) -> -versionsServed(offer, cluster))
                        .thenComparing(offer -> policy != Settings.Builds.COMPATIBLE
                                && !offer.defaultFor().contains(target)))
                .map(offer -> new Pick(offer, "which stays compatible through the most control plane upgrades"));
    }

    private int versionsServed(AddonVersion offer, KubeVersion from) {
        return (int) from.previous().upgradesTo(target).stream()
                .takeWhile(version -> suits(offer, version))
                .count();
    }

    /** Whether any version is compatible both before and after the upgrade, even one that would be a dead end. */
    public boolean isSpanned(KubeVersion next, Version installed) {
        return offered.stream()
                .anyMatch(offer ->
                        offer.version().isAtLeast(installed) && suits(offer, next) && suits(offer, next.previous()));
    }

    /** The newest compatible version of each minor version that lies between two add-on versions. */
    private List<AddonVersion> minorsBetween(Version from, Version to, KubeVersion cluster) {
        Comparator<Version> byMinor = Comparator.comparingInt(Version::major).thenComparingInt(Version::minor);
        Map<Version, AddonVersion> newestOfMinor = new TreeMap<>(byMinor);
        for (AddonVersion offer : offered) {
            Version version = offer.version();
            if (offer.fits(cluster) && byMinor.compare(from, version) < 0 && byMinor.compare(version, to) < 0) {
                newestOfMinor.put(version, offer);
            }
        }
        return List.copyOf(newestOfMinor.values());
    }

    /** Oldest first. */
    private List<AddonVersion> candidates(KubeVersion cluster, @Nullable Version installed) {
        Optional<Version> ceiling = ceilings.computeIfAbsent(cluster, this::ceiling);
        return offered.stream()
                .filter(offer -> suits(offer, cluster))
                .filter(offer -> installed == null || offer.version().isAtLeast(installed))
                .filter(offer -> ceiling.isEmpty() || ceiling.get().isAtLeast(offer.version()))
                .toList();
    }

    /** A version above the pin, or above all those for a later Kubernetes version, would be a dead end. */
    private Optional<Version> ceiling(KubeVersion cluster) {
        Stream<Version> newestOfLaterVersions = cluster.upgradesTo(target).stream()
                .flatMap(next -> offered.stream()
                        .filter(offer -> suits(offer, next))
                        .map(AddonVersion::version)
                        .max(Comparator.naturalOrder())
                        .stream());
        return Stream.concat(Stream.ofNullable(pin), newestOfLaterVersions).min(Comparator.naturalOrder());
    }
}
