package dev.upshift.catalog;

import dev.upshift.model.KubeVersion;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Kubernetes APIs that are removed or deprecated, by {@code apiVersion} and then by kind. */
public record ApiRemovals(
        LocalDate asOf, List<String> sources, Map<String, Map<String, Removal>> removals, Set<String> clusterScoped) {

    /** @param successors later versions of the kind, oldest first, each with the release that first serves it */
    public record Removal(KubeVersion deprecatedIn, KubeVersion removedIn, Map<String, KubeVersion> successors) {}

    public Optional<Removal> of(String apiVersion, String kind) {
        return Optional.ofNullable(removals.getOrDefault(apiVersion, Map.of()).get(kind));
    }

    /** The newest version of the kind that the target serves, if it serves any later one. */
    public Optional<String> replacement(Removal removal, String kind, KubeVersion target) {
        return removal.successors().entrySet().stream()
                .filter(successor -> target.isAtLeast(successor.getValue()))
                .map(Map.Entry::getKey)
                .filter(apiVersion -> of(apiVersion, kind)
                        .filter(gone -> target.isAtLeast(gone.removedIn()))
                        .isEmpty())
                .reduce((older, newer) -> newer);
    }

    /** The kind behind a resource's name in a URL or a metric, such as {@code flowschemas}. */
    public Optional<String> kindOf(String apiVersion, String resource) {
        return removals.getOrDefault(apiVersion, Map.of()).keySet().stream()
                .filter(kind -> {
                    String singular = kind.toLowerCase(Locale.ROOT);
                    return Set.of(singular + "s", singular + "es", singular.replaceFirst("y$", "ies"))
                            .contains(resource);
                })
                .findFirst();
    }
}
