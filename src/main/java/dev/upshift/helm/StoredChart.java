package dev.upshift.helm;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes the chart in a release's record to a folder, so that it can be rendered with no repository at hand. */
record StoredChart(JsonNode chart) {
    /** These files refer to subcharts, which Helm does not store, or are needed only to package the chart. */
    private static final Pattern LEFT_OUT = Pattern.compile("requirements\\.(yaml|lock)|\\.helmignore|charts/.*");

    private static final Pattern ACTION = Pattern.compile("(?s)\\{\\{.*?}}");
    private static final Pattern API_TEST = Pattern.compile("APIVersions\\.Has\\s+\\(?\"([\\w./-]+)\"");

    /** A template edit that simulates a condition at install time which no Helm flag can reproduce. */
    enum Variant {
        /** More than a year ago, and no whole number of days, weeks or months. */
        EARLIER_DATE("(?<=[\\s({])now(?=[\\s)|}])", "(now | dateModify \"-9973h7m7s\")"),
        OLDER_HELM(
                "[$\\w.]*\\.Capabilities\\.HelmVersion",
                "(dict \"Version\" \"v3.0.0\" \"GitCommit\" \"0\" \"GoVersion\" \"go1\")"),
        /** Without a cluster, helm says that every built-in API is served. */
        NO_API_SERVED("[$\\w.]*\\.Capabilities\\.APIVersions\\.Has", "eq \"\""),
        EVERY_API_SERVED("[$\\w.]*\\.Capabilities\\.APIVersions\\.Has", "ne \"\""),
        /** The four arguments of the lookup become two more entries of the object. */
        EVERY_LOOKUP_FOUND(
                "(?<=[\\s({])lookup(?=\\s)", "dict \"metadata\" dict \"data\" dict \"spec\" dict \"items\" list");

        private final Pattern pattern;
        private final String replacement;

        Variant(String pattern, String replacement) {
            this.pattern = Pattern.compile(pattern);
            this.replacement = replacement;
        }

        private String edit(String template) {
            return ACTION.matcher(template)
                    .replaceAll(action -> Matcher.quoteReplacement(
                            pattern.matcher(action.group()).replaceAll(replacement)));
        }
    }

    boolean hasDependencies() {
        return !chart.at("/metadata/dependencies").isEmpty();
    }

    /** The APIs that its templates test for. */
    List<String> apisTested() {
        return chart.path("templates")
                .valueStream()
                .flatMap(file -> API_TEST.matcher(textOf(file)).results())
                .map(found -> found.group(1))
                .distinct()
                .toList();
    }

    Path writeTo(Path folder) throws IOException {
        return write(folder, UnaryOperator.identity());
    }

    /** One folder for each variant that makes a difference to the templates. */
    List<Path> writeVariantsTo(Path parent) throws IOException {
        List<String> templates =
                chart.path("templates").valueStream().map(StoredChart::textOf).toList();
        List<Path> folders = new ArrayList<>();
        for (Variant variant : Variant.values()) {
            if (templates.stream().anyMatch(template -> !variant.edit(template).equals(template))) {
                folders.add(write(parent.resolve(variant.name()), variant::edit));
            }
        }
        return folders;
    }

    Path writeDefaultsTo(Path file) throws IOException {
        return Files.writeString(
                file, chart.path("values").isObject() ? chart.path("values").toString() : "{}");
    }

    private Path write(Path folder, UnaryOperator<String> edit) throws IOException {
        Files.createDirectories(folder);
        if (chart.path("metadata").deepCopy() instanceof ObjectNode metadata) {
            metadata.remove(List.of("dependencies", "kubeVersion"));
            Files.writeString(folder.resolve("Chart.yaml"), metadata.toString());
        }
        writeDefaultsTo(folder.resolve("values.yaml"));
        for (JsonNode file : chart.path("templates")) {
            write(folder, file, edit.apply(textOf(file)).getBytes(UTF_8));
        }
        for (JsonNode file : chart.path("files")) {
            write(folder, file, bytesOf(file));
        }
        return folder;
    }

    private static void write(Path folder, JsonNode file, byte[] content) throws IOException {
        String name = file.path("name").asString("");
        Path target = folder.resolve(name).normalize();
        if (!target.startsWith(folder.normalize())) {
            throw new IOException("the stored chart has a file outside its own folder");
        }
        if (!LEFT_OUT.matcher(name).matches()) {
            Files.createDirectories(target.getParent());
            Files.write(target, content);
        }
    }

    private static String textOf(JsonNode file) {
        return new String(bytesOf(file), UTF_8);
    }

    private static byte[] bytesOf(JsonNode file) {
        return Base64.getMimeDecoder().decode(file.path("data").asString(""));
    }
}
