package dev.upshift.manifest;

import static java.util.Objects.requireNonNull;

import dev.upshift.manifest.tree.Mapping;
import dev.upshift.manifest.tree.Trees;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Source;
import dev.upshift.model.kube.FeatureUsage;
import dev.upshift.model.kube.Inventory;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Reads what the files that describe a chart or a cluster say about Kubernetes versions. */
final class KubeVersions {
    /** Where Argo CD, kustomize and helmfile take the version that they pass to {@code helm template}. */
    private static final Set<String> RENDERERS = Set.of("helm", "kustomize", "helmCharts", "releases");

    private static final Pattern CHART_FILE = Pattern.compile("(.*[/\\\\])?Chart\\.yaml");
    private static final Pattern SUBCHART_FILE =
            Pattern.compile("(.*[/\\\\]|)charts[/\\\\][^/\\\\]+(?:!/[^/]+)?[/\\\\]Chart\\.yaml");

    private KubeVersions() {}

    static void read(JsonNode document, Source source, Inventory.Builder found) {
        if (document.has("kubeVersion")
                && CHART_FILE.matcher(requireNonNull(source.file())).matches()) {
            found.add(usage(
                    FeatureUsage.Kind.CHART_KUBE_VERSION,
                    ObjectRef.of("Chart", Trees.text(document, "name")),
                    document,
                    "kubeVersion",
                    source));
        } else if (Trees.text(document, "apiVersion").startsWith("eksctl.io/")) {
            readEksctl(document, source, found);
        }
    }

    private static void readEksctl(JsonNode config, Source source, Inventory.Builder found) {
        JsonNode metadata = config.path("metadata");
        if (metadata.has("version")) {
            found.add(usage(
                    FeatureUsage.Kind.CLUSTER_VERSION_IN_FILE,
                    ObjectRef.of("Cluster", Trees.text(metadata, "name")),
                    metadata,
                    "version",
                    source));
        }
        Stream.of("managedNodeGroups", "nodeGroups")
                .flatMap(key -> config.path(key).valueStream())
                .filter(group -> Trees.text(group, "amiFamily").equalsIgnoreCase("AmazonLinux2")
                        && !Trees.text(group, "ami").startsWith("ami-"))
                .forEach(group -> found.add(usage(
                        FeatureUsage.Kind.AMAZON_LINUX_2_IN_FILE,
                        ObjectRef.of("Nodegroup", Trees.text(group, "name")),
                        group,
                        "amiFamily",
                        source)));
    }

    static Optional<String> forRendering(JsonNode settings, String key) {
        return RENDERERS.contains(key) ? Optional.of(Trees.text(settings, "kubeVersion")) : Optional.empty();
    }

    /** Helm checks the {@code kubeVersion} of the chart that it installs, and not those of the charts inside it. */
    static boolean isOfSubchart(FeatureUsage usage, Set<String> files) {
        if (usage.kind() != FeatureUsage.Kind.CHART_KUBE_VERSION) {
            return false;
        }
        Matcher subchart = SUBCHART_FILE.matcher(requireNonNull(usage.source().file()));
        return subchart.matches()
                && (subchart.group(1).matches(".*!/[^/]+/(charts/.*)?")
                        || files.contains(subchart.group(1) + "Chart.yaml"));
    }

    private static FeatureUsage usage(
            FeatureUsage.Kind kind, ObjectRef object, JsonNode parent, String key, Source source) {
        return new FeatureUsage(kind, object, Mapping.placeOf(parent, key, source), Trees.text(parent, key));
    }
}
