package dev.upshift.sandbox.memory;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.Source;
import dev.upshift.model.UnreadableSource;
import dev.upshift.model.controller.ReleaseHistory;
import dev.upshift.model.controller.Revision;
import dev.upshift.model.kube.Inventory;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The in-memory cluster's inventory. A snapshot has the history of a Helm release only if it installs a known
 * component, so the history of any other begins with the revision that the inventory lists.
 */
public record MemoryInventory(Store store) {

    /** Apart from Helm's releases, it is not known which part a thing came from. The part that every gate reads has them. */
    Inventory read(Inventory.Part part) {
        Map<Boolean, List<UnreadableSource>> unreadOfHelm = store.inventory.unread().stream()
                .collect(Collectors.partitioningBy(unread -> unread.source().type() == Source.Type.HELM));
        return switch (part) {
            case HELM_RELEASES ->
                Inventory.EMPTY
                        .withReleases(store.inventory.releases().stream()
                                .map(this::asDeployed)
                                .toList())
                        .withUnread(unreadOfHelm.getOrDefault(true, List.of()));
            case WEBHOOKS ->
                store.inventory.withReleases(List.of()).withUnread(unreadOfHelm.getOrDefault(false, List.of()));
            default -> Inventory.EMPTY;
        };
    }

    ReleaseHistory history(ObjectRef release) {
        ReleaseHistory stored = store.controllers.history(release);
        if (!stored.revisions().isEmpty()) {
            return stored;
        }
        return new ReleaseHistory(
                release,
                store.inventory.releases().stream()
                        .filter(listed -> listed.ref().equals(release))
                        .map(listed -> deployed(listed.revision(), listed.chart(), listed.chartVersion()))
                        .toList());
    }

    /** Upgrades an installed release to another version of its chart, as its owner would. Its pods are not modelled. */
    public void upgradeRelease(ObjectRef release, String chartVersion) {
        ReleaseHistory history = history(release);
        history.deployed()
                .map(last -> deployed(history.nextNumber(), last.chart(), chartVersion))
                .ifPresent(next -> store.controllers.releases.put(release, new ReleaseHistory(release, List.of(next))));
    }

    /** Rewrites every object that uses this API version, as their owners would. */
    public void migrateFrom(String apiVersion) {
        store.inventory = store.inventory.withApiUses(store.inventory.apiUses().stream()
                .filter(use -> !use.apiVersion().equals(apiVersion))
                .toList());
    }

    private Inventory.HelmRelease asDeployed(Inventory.HelmRelease listed) {
        return history(listed.ref())
                .deployed()
                .filter(revision -> revision.number() > listed.revision())
                .map(revision -> new Inventory.HelmRelease(
                        listed.namespace(),
                        listed.name(),
                        revision.number(),
                        revision.chart(),
                        revision.chartVersion(),
                        listed.appVersion()))
                .orElse(listed);
    }

    private static Revision deployed(int number, String chart, String chartVersion) {
        return Revision.deployed(number, chart, chartVersion, false, List.of());
    }
}
