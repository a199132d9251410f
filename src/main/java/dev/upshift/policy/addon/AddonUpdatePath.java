package dev.upshift.policy.addon;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.Version;
import dev.upshift.model.aws.AddonVersion;
import dev.upshift.model.kube.AddonInstall;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;

/**
 * The updates that one add-on goes through, worked out without a plan from the choices that the planners make.
 *
 * @param offered the add-on's versions, oldest first
 * @param present the cluster's Kubernetes version
 */
public record AddonUpdatePath(String addon, List<AddonVersion> offered, Version installed, KubeVersion present) {

    /** @param stage the Kubernetes version that the update is made for */
    public record Update(Version from, Version to, KubeVersion stage) {}

    /** One for each managed add-on, and one for each self-managed add-on from the version that would adopt it. */
    public static List<AddonUpdatePath> allOf(
            Snapshot.Eks eks, List<AddonInstall> installs, Snapshot.Offerings offerings) {
        KubeVersion present = eks.cluster().version();
        Map<String, Version> versions = new TreeMap<>();
        for (AddonInstall install : installs) {
            AddonVersions.forAdoption(install, offerings.addonBuilds(), present)
                    .ifPresent(offer -> versions.put(offer.addon(), offer.version()));
        }
        eks.addons().forEach(addon -> versions.put(addon.name(), addon.version()));
        return versions.entrySet().stream()
                .map(entry -> new AddonUpdatePath(
                        entry.getKey(), offerings.versionsOf(entry.getKey()), entry.getValue(), present))
                .toList();
    }

    /** As the default strategy has them. */
    public List<Update> upgrade(Settings.Addons settings, KubeVersion target) {
        AddonVersionChoice choice = new AddonVersionChoice(addon, offered, settings, target);
        List<Update> updates = new ArrayList<>();
        for (KubeVersion stage : stagesTo(target)) {
            if (stage.isAfter(present)) {
                choice.before(stage, reached(updates))
                        .ifPresent(pick ->
                                add(updates, choice.stepsTo(pick.build(), reached(updates), stage.previous()), stage));
            }
            choice.at(stage, reached(updates))
                    .ifPresent(pick -> add(updates, choice.stepsTo(pick.build(), reached(updates), stage), stage));
        }
        return updates;
    }

    public List<Update> rollback() {
        KubeVersion target = present.previous();
        AddonVersionChoice choice = new AddonVersionChoice(addon, offered, Settings.DEFAULTS.addons(), target);
        List<Update> updates = new ArrayList<>();
        if (!choice.survivesRollback(installed)) {
            choice.forRollback(installed)
                    .ifPresent(offer -> add(
                            updates, choice.stepsTo(offer, installed, offer.fits(present) ? present : target), target));
        }
        return updates;
    }

    /**
     * Every version that some plan could install, for any target, strategy and {@code builds} setting. There are a few
     * for each Kubernetes version, however many EKS lists.
     */
    public SortedSet<Version> possibleVersions(Map<String, Version> pins) {
        SortedSet<Version> found = new TreeSet<>();
        rollback().forEach(update -> found.add(update.to()));
        // A rollback returns to the version that ran before the upgrade, which comes as a pin.
        AddonVersionChoice back =
                new AddonVersionChoice(addon, offered, Settings.DEFAULTS.addons(), present.previous());
        back.find(pins.get(addon))
                .filter(offer -> offer.version().isBefore(installed))
                .ifPresent(offer -> back.stepsTo(offer, installed, present).forEach(step -> found.add(step.version())));
        List<AddonVersion> ahead = offered.stream()
                .filter(offer -> offer.version().isAtLeast(installed))
                .toList();
        KubeVersion newest = ahead.stream()
                .flatMap(offer -> offer.clusterVersions().stream())
                .max(Comparator.naturalOrder())
                .orElse(present);
        for (KubeVersion target : present.previous().upgradesTo(newest)) {
            for (Settings.Builds policy : Settings.Builds.values()) {
                found.addAll(explore(
                        new AddonVersionChoice(addon, ahead, new Settings.Addons(policy, pins), target), target));
            }
        }
        found.remove(installed);
        return found;
    }

    /** A strategy may make or leave out each update, so both are followed. */
    private Set<Version> explore(AddonVersionChoice choice, KubeVersion target) {
        Set<Version> reached = new HashSet<>(Set.of(installed));
        for (KubeVersion stage : stagesTo(target)) {
            if (stage.isAfter(present)) {
                KubeVersion before = stage.previous();
                widen(reached, choice, before, from -> choice.longestLasting(before, from));
                widen(reached, choice, before, from -> choice.before(stage, from));
            }
            widen(reached, choice, stage, from -> choice.at(stage, from));
        }
        return reached;
    }

    private static void widen(
            Set<Version> reached,
            AddonVersionChoice choice,
            KubeVersion cluster,
            Function<Version, Optional<AddonVersionChoice.Pick>> next) {
        for (Version from : List.copyOf(reached)) {
            next.apply(from)
                    .ifPresent(pick ->
                            choice.stepsTo(pick.build(), from, cluster).forEach(step -> reached.add(step.version())));
        }
    }

    private List<KubeVersion> stagesTo(KubeVersion target) {
        return target.equals(present) ? List.of(present) : present.upgradesTo(target);
    }

    private void add(List<Update> updates, List<AddonVersion> steps, KubeVersion stage) {
        steps.forEach(step -> updates.add(new Update(reached(updates), step.version(), stage)));
    }

    private Version reached(List<Update> updates) {
        return updates.isEmpty() ? installed : updates.get(updates.size() - 1).to();
    }
}
