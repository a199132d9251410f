package dev.upshift.manifest.pins;

import static dev.upshift.manifest.tree.Trees.text;

import dev.upshift.manifest.tree.Field;
import dev.upshift.manifest.tree.Mapping;
import dev.upshift.manifest.tree.Trees;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Source;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Reads the files that list charts: helmfiles, kustomizations, and a chart's own dependencies. */
record ChartListPins(Source file, Declarations found) {
    private static final Pattern KUSTOMIZATION = Pattern.compile("(?s)(.*/)?(kustomization\\.ya?ml|Kustomization)");

    void read(JsonNode document) {
        if (document.path("releases").isArray()) {
            helmfile(document);
        }
        if (document.path("dependencies").isArray()) {
            dependencies(document);
        }
        for (JsonNode chart : document.path("helmCharts")) {
            add(
                    Pin.Form.KUSTOMIZE,
                    chart,
                    text(chart, "name"),
                    text(chart, "repo"),
                    new Pin.Release(
                            text(chart, "releaseName"),
                            "",
                            new ImageValues().add(chart.path("valuesInline")).toMap()));
        }
        String name = String.valueOf(file.file());
        if (KUSTOMIZATION.matcher(name).matches()) {
            Stream.of("resources", "bases", "components")
                    .flatMap(key -> document.path(key).valueStream())
                    .forEach(path -> found.uses.add(FolderUse.by(name, Trees.textOf(path))));
        }
    }

    private void helmfile(JsonNode document) {
        Map<String, String> urls = new HashMap<>();
        document.path("repositories")
                .forEach(repository -> urls.put(text(repository, "name"), text(repository, "url")));
        List<String> environments = document.path("environments").propertyNames().stream()
                .filter(name -> !name.equals("default"))
                .toList();
        if (environments.size() > 1) {
            environments.forEach(name -> found.uses.add(FolderUse.inRepository(
                    String.valueOf(file.file()), "the environment " + name, FolderUse.User.CLUSTER)));
        }
        for (JsonNode release : Stream.of("releases", "templates")
                .flatMap(key -> document.path(key).valueStream())
                .toList()) {
            String chart = text(release, "chart");
            // A release that inherits from a template is read there.
            if (!text(release, "installed").equals("false") && !chart.startsWith(".")) {
                ImageValues values =
                        new ImageValues().add(release.path("values")).addParameters(release.path("set"));
                add(
                        Pin.Form.HELMFILE,
                        release,
                        chart,
                        urls.getOrDefault(chart.replaceFirst("(?s)/.*", ""), ""),
                        new Pin.Release(text(release, "name"), text(release, "kubeContext"), values.toMap()));
            }
        }
    }

    /** A lock file repeats the versions, and a dependency without a repository is a folder of the chart. */
    private void dependencies(JsonNode document) {
        for (JsonNode dependency : document.path("dependencies")) {
            String repository = text(dependency, "repository");
            if (!document.has("generated") && !repository.isEmpty() && !repository.startsWith("file://")) {
                add(Pin.Form.CHART_DEPENDENCY, dependency, text(dependency, "name"), repository, Pin.Release.UNKNOWN);
            }
        }
    }

    private void add(Pin.Form form, JsonNode entry, String chart, String repository, Pin.Release release) {
        Pin.Artifact artifact = Pin.Artifact.chart(chart, repository);
        Field version = Field.of(entry, "version", chart, Mapping.placeOf(entry, "name", file));
        // What a helmfile's release takes from a template through an anchor has the template's line.
        if (!chart.isEmpty()
                && found.pins.stream().noneMatch(pin -> pin.version().equals(version))) {
            found.pins.add(new Pin(form, ObjectRef.of("Chart", artifact.name()), artifact, version, release, null));
        }
    }
}
