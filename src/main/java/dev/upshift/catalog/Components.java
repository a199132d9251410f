package dev.upshift.catalog;

import static java.util.Comparator.naturalOrder;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.Version;
import dev.upshift.model.kube.Image;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Software that runs in clusters, and the Kubernetes versions that each of its releases supports. */
public record Components(LocalDate asOf, List<String> sources, Map<String, Component> components) {
    public static final String KARPENTER = "karpenter";
    public static final String LOAD_BALANCER_CONTROLLER = "aws-load-balancer-controller";
    public static final String CLUSTER_AUTOSCALER = "cluster-autoscaler";

    /**
     * @param strict it is known to break outside its range, which is not only what the project tests
     * @param failure how a strict one breaks, as the end of a sentence
     * @param followsCluster its minor version has to match the cluster's
     * @param oneMinorAtATime the project asks that no minor version is skipped
     * @param caution what anyone who upgrades it has to know
     * @param app a release file lists it by its Helm chart, and not among the controllers
     * @param releases by the first version that each entry covers
     */
    public record Component(
            String title,
            List<String> charts,
            List<String> images,
            boolean strict,
            @Nullable String failure,
            boolean followsCluster,
            boolean oneMinorAtATime,
            @Nullable String caution,
            boolean app,
            @Nullable Packaging helm,
            @Nullable Numbering chartNumbers,
            @Nullable Sidecar sidecar,
            Map<String, OldApi> oldApis,
            Map<Version, Range> releases) {

        public boolean runsAs(Image image) {
            String repository = "/" + image.repository();
            return images.stream().anyMatch(name -> repository.endsWith("/" + name));
        }

        /** The paths of the Helm values that pin its image. */
        public List<String> imageValues() {
            return helm == null || helm.imageValues().isEmpty()
                    ? List.of("image.tag", "image.digest")
                    : helm.imageValues();
        }

        /** False for a release that the catalog does not know, as is {@link #isTooOld}. */
        public boolean supports(Version release, KubeVersion cluster) {
            return rangeOf(release).filter(range -> range.holds(cluster)).isPresent();
        }

        public boolean isTooOld(Version release, KubeVersion cluster) {
            return rangeOf(release).map(Range::max).filter(cluster::isAfter).isPresent();
        }

        /** The catalog's oldest release, if this one is older still and even that is too old for the cluster. */
        public Optional<Version> tooOldSuccessor(Version release, KubeVersion cluster) {
            return releases.keySet().stream()
                    .min(naturalOrder())
                    .filter(oldest -> release.isBefore(oldest) && isTooOld(oldest, cluster));
        }

        /** The API versions that {@code from} serves and {@code to} does not. */
        public SortedMap<String, OldApi> apisDropped(Version from, Version to) {
            SortedMap<String, OldApi> dropped = new TreeMap<>(oldApis);
            dropped.values().removeIf(api -> from.isAtLeast(api.removedIn()) || to.isBefore(api.removedIn()));
            return dropped;
        }

        /** Empty for a release that the catalog does not know. */
        public Optional<Range> rangeOf(Version version) {
            return releases.keySet().stream()
                    .filter(first -> first.major() == version.major()
                            && first.minor() == version.minor()
                            && first.patch() <= version.patch())
                    .max(naturalOrder())
                    .map(releases::get);
        }

        /** Oldest first. */
        public List<Version> releasesFor(KubeVersion... clusters) {
            return releases.entrySet().stream()
                    .filter(release -> Arrays.stream(clusters).allMatch(release.getValue()::holds))
                    .map(Map.Entry::getKey)
                    .sorted()
                    .toList();
        }
    }

    /**
     * Where the project publishes its chart. This is for the commands of a manual step: Upshift itself installs only
     * from a source that the settings or {@code controllers.yaml} name.
     *
     * @param sameVersion the chart has the application's version
     * @param versions otherwise, a chart version for each minor version for which one is known
     * @param crdChart a chart that has to be upgraded first, to the same version
     */
    public record Packaging(
            String repository,
            boolean sameVersion,
            Map<Version, String> versions,
            @Nullable String crdChart,
            List<String> imageValues) {}

    /**
     * How the versions of the project's own chart relate to its releases, where {@link Packaging} does not say.
     *
     * @param same the chart has the release's version
     * @param releases otherwise, the release that a chart version is the first to install. It stands until the next entry, and the last one for the patches of that chart version.
     */
    public record Numbering(boolean same, Map<Version, Version> releases) {}

    /** A proxy that is injected into pods. It stays at its version until they restart, and may lag by one minor version. */
    public record Sidecar(String image, String podLabel) {}

    /** A missing {@code max} means that the project publishes no upper limit. */
    public record Range(KubeVersion min, @Nullable KubeVersion max) {
        public boolean holds(KubeVersion version) {
            return version.isAtLeast(min) && (max == null || max.isAtLeast(version));
        }

        @Override
        public String toString() {
            if (max == null) {
                return min + " and later";
            }
            return min.equals(max) ? min.toString() : min + " to " + max;
        }
    }

    /**
     * @param interim the version to use first, where no release serves both this one and its replacement
     * @param kinds empty if every kind of that version goes
     * @param resources the plural names of the kinds that a snapshot lists, to learn which objects use the version
     */
    public record OldApi(
            Version removedIn,
            String replacement,
            @Nullable String interim,
            List<String> kinds,
            List<String> resources) {
        /** What objects must use before the release that drops this version is installed. */
        public String next() {
            return interim == null ? replacement : interim;
        }

        public boolean covers(String kind) {
            return kinds.isEmpty() || kinds.contains(kind);
        }
    }

    public Optional<Component> withOldApi(String apiVersion) {
        return components.values().stream()
                .filter(component -> component.oldApis().containsKey(apiVersion))
                .findFirst();
    }

    /** The id of the component that has this image. */
    public Optional<String> runningAs(Image image) {
        String repository = "/" + image.repository();
        for (Map.Entry<String, Component> entry : components.entrySet()) {
            for (String name : entry.getValue().images()) {
                if (repository.endsWith(name) && entry.getValue().runsAs(image)) {
                    return Optional.of(entry.getKey());
                }
            }
        }
        return Optional.empty();
    }
}
