package dev.upshift.manifest.pins;

import static dev.upshift.manifest.tree.Trees.text;

import dev.upshift.manifest.tree.Field;
import dev.upshift.manifest.tree.Mapping;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Source;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Reads Argo CD's Applications and ApplicationSets. */
record ArgoPins(ObjectRef object, Source file, Declarations found) {
    private static final Pattern PARAMETER = Pattern.compile("\\{\\{-?\\s*\\.?([\\w.-]+)\\s*-?}}");

    void application(JsonNode spec) {
        String cluster = clusterOf(spec);
        for (JsonNode source : sourcesOf(spec)) {
            pinOf(source, spec, chartOf(source), revisionOf(source)).ifPresent(found.pins::add);
            if (source.has("path")) {
                found.uses.add(
                        FolderUse.inRepository(text(source, "path"), "the cluster " + cluster, FolderUse.User.CLUSTER));
            }
        }
    }

    /** A version that comes from an element of a list belongs to one Application, unless other generators multiply the list. */
    void applicationSet(JsonNode set) {
        JsonNode spec = set.path("template").path("spec");
        JsonNode generators = set.path("generators");
        List<JsonNode> elements = generators.findValues("elements").stream()
                .flatMap(JsonNode::valueStream)
                .toList();
        List<JsonNode> parameters = Stream.concat(elements.stream(), generators.findParents("values").stream())
                .toList();
        boolean onlyLists = generators.valueStream().allMatch(generator -> generator.has("list"));
        boolean oneCluster = !clusterOf(spec).contains("{{");
        for (JsonNode source : sourcesOf(spec)) {
            Set<Pin> pins = new LinkedHashSet<>();
            String chartName = Pin.Artifact.chart(chartOf(source), "").name();
            boolean inTemplate = parameters.stream()
                    .allMatch(one ->
                            parameter(text(source, "targetRevision"), one, "").isEmpty());
            boolean single = oneCluster || (onlyLists && (!inTemplate || elements.size() == 1));
            for (JsonNode one : parameters.isEmpty() ? List.of(generators) : parameters) {
                // A merge generator's overrides repeat only what differs.
                String chart = Stream.concat(Stream.of(one), parameters.stream())
                        .flatMap(giver -> parameter(chartName, giver, "").stream())
                        .map(Field::value)
                        .findFirst()
                        .orElse(chartOf(source));
                (inTemplate ? Optional.of(revisionOf(source)) : parameter(text(source, "targetRevision"), one, chart))
                        .flatMap(version -> pinOf(source, spec, chart, version))
                        .map(pin -> single ? pin : pin.shared(generated()))
                        .ifPresent(pins::add);
            }
            found.pins.addAll(pins);
            if (source.has("path") && !oneCluster) {
                found.uses.add(
                        FolderUse.inRepository(text(source, "path"), generated(), FolderUse.User.SEVERAL_CLUSTERS));
            }
        }
    }

    /** The field of a list's element or of a generator that the text stands for, if the text is one parameter. */
    private Optional<Field> parameter(String text, JsonNode parameters, String beside) {
        Matcher parameter = PARAMETER.matcher(text);
        if (!parameter.matches()) {
            return Optional.empty();
        }
        String path = parameter.group(1);
        int dot = path.lastIndexOf('.');
        JsonNode parent = dot < 0
                ? parameters
                : parameters.at("/" + path.substring(0, dot).replace('.', '/'));
        return Optional.of(Field.of(parent, path.substring(dot + 1), beside, file))
                .filter(field -> !field.value().isEmpty());
    }

    private Optional<Pin> pinOf(JsonNode source, JsonNode spec, String chart, Field version) {
        if (chart.isEmpty()) {
            return Optional.empty();
        }
        JsonNode helm = source.path("helm");
        ImageValues values = new ImageValues()
                .add(helm.path(helm.has("valuesObject") ? "valuesObject" : "values"))
                .addParameters(helm.path("parameters"));
        String release = helm.has("releaseName") ? text(helm, "releaseName") : object.name();
        return Optional.of(new Pin(
                Pin.Form.ARGO_CD,
                object,
                Pin.Artifact.chart(chart, text(source, "repoURL")),
                version,
                new Pin.Release(release, clusterOf(spec), values.toMap()),
                null));
    }

    private Field revisionOf(JsonNode source) {
        return Field.of(source, "targetRevision", chartOf(source), Mapping.placeOf(source, "repoURL", file));
    }

    /** Without a chart, the revision is one of git, unless the URL is that of an OCI artifact. */
    private static String chartOf(JsonNode source) {
        String url = text(source, "repoURL");
        return text(source, "chart").isEmpty() && url.startsWith("oci://") ? url : text(source, "chart");
    }

    /** Argo CD ignores {@code source} if there are {@code sources}. */
    private static Iterable<JsonNode> sourcesOf(JsonNode spec) {
        return spec.path("sources").isEmpty() ? List.of(spec.path("source")) : spec.path("sources");
    }

    private static String clusterOf(JsonNode spec) {
        JsonNode destination = spec.path("destination");
        String cluster = text(destination, destination.has("name") ? "name" : "server");
        return cluster.startsWith("https://kubernetes.default.svc") ? "in-cluster" : cluster;
    }

    private String generated() {
        return "the clusters of " + object;
    }
}
