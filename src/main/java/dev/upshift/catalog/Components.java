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
import org.jspecify.annotations.Nullable;

/** Software that runs in clusters, and the Kubernetes versions that each of its releases supports. */
public record Components(LocalDate asOf, List<String> sources, Map<String, Component> components) {
    public static final String KARPENTER = "karpenter";
    public static final String LOAD_BALANCER_CONTROLLER = "aws-load-balancer-controller";
    public static final String CLUSTER_AUTOSCALER = "cluster-autoscaler";

    /**
     * @param strict its range is enforced, and not only what its makers test
     * @param releases by the first version that each entry covers
     */
    public record Component(
            String title,
            List<String> charts,
            List<String> images,
            boolean strict,
            Map<String, OldApi> oldApis,
            Map<Version, Range> releases) {

        public boolean runsAs(Image image) {
            String repository = "/" + image.repository();
            return images.stream().anyMatch(name -> repository.endsWith("/" + name));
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

    /** Without a {@code max}, none is published. */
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

    /** Without {@code kinds}, every kind of that version goes. */
    public record OldApi(Version removedIn, String replacement, List<String> kinds) {
        public boolean covers(String kind) {
            return kinds.isEmpty() || kinds.contains(kind);
        }
    }

    public Optional<Component> withOldApi(String apiVersion) {
        return components.values().stream()
                .filter(component -> component.oldApis().containsKey(apiVersion))
                .findFirst();
    }
}
