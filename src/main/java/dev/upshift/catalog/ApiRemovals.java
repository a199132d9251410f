package dev.upshift.catalog;

import static java.util.Comparator.comparing;

import dev.upshift.model.KubeVersion;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Kubernetes APIs that are removed or deprecated, by {@code apiVersion} and then by kind. */
public record ApiRemovals(
        LocalDate asOf,
        List<String> sources,
        Map<String, Map<String, Removal>> removals,
        List<Conversion> conversions,
        Map<String, TerraformType> terraformTypes,
        Set<String> clusterScoped) {

    /** @param successors later versions of the kind, oldest first, each with the release that first serves it */
    public record Removal(KubeVersion deprecatedIn, KubeVersion removedIn, Map<String, KubeVersion> successors) {}

    /**
     * The API that a resource type of Terraform's Kubernetes provider calls.
     *
     * @param onlyWith if not empty, it calls that API only when its {@code spec} has one of these blocks
     * @param successor the type to use in its place
     */
    public record TerraformType(
            String apiVersion,
            String kind,
            List<String> onlyWith,
            @Nullable String successor) {}

    public Optional<Removal> of(String apiVersion, String kind) {
        return Optional.ofNullable(removals.getOrDefault(apiVersion, Map.of()).get(kind));
    }

    /** The newest version of the kind that the target serves, if it serves any later one. */
    public Optional<String> replacement(Removal removal, String kind, KubeVersion target) {
        return removal.successors().entrySet().stream()
                .filter(successor -> target.isAtLeast(successor.getValue()))
                .map(Map.Entry::getKey)
                .filter(apiVersion -> !isRemoved(apiVersion, kind, target))
                .reduce((older, newer) -> newer);
    }

    /** For an empty kind, the removal after which the API version has no kind left. */
    public Optional<Removal> ofKindOrLast(String apiVersion, String kind) {
        return kind.isEmpty()
                ? removals.getOrDefault(apiVersion, Map.of()).values().stream().max(comparing(Removal::removedIn))
                : of(apiVersion, kind);
    }

    /** The kinds that the target is known to serve in place of removed ones, each as {@code group/version/Kind}. */
    public Set<String> successorsServedBy(KubeVersion target) {
        Set<String> served = new TreeSet<>();
        removals.values()
                .forEach(kinds ->
                        kinds.forEach((kind, removal) -> removal.successors().forEach((apiVersion, since) -> {
                            if (target.isAtLeast(since) && !isRemoved(apiVersion, kind, target)) {
                                served.add(apiVersion + "/" + kind);
                            }
                        })));
        return served;
    }

    /** What it takes to move an object of this kind to a later API version. */
    public Conversion conversion(String kind, String from, String to) {
        return conversions.stream()
                .filter(conversion -> conversion.covers(kind, from, to))
                .findFirst()
                .orElse(Conversion.UNKNOWN);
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

    public boolean isRemoved(String apiVersion, String kind, KubeVersion target) {
        return of(apiVersion, kind)
                .filter(gone -> target.isAtLeast(gone.removedIn()))
                .isPresent();
    }
}
