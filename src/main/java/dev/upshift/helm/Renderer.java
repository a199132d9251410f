package dev.upshift.helm;

import static java.util.Objects.requireNonNull;

import dev.upshift.model.controller.StoredRelease;
import dev.upshift.process.Program;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * Renders one chart with one release's values. It changes nothing.
 *
 * @param chart the path of the chart, with any flags that belong to it
 * @param onCluster as {@code helm}, but with access to the cluster
 */
record Renderer(
        StoredRelease stored,
        List<String> chart,
        Function<List<String>, Program> helm,
        Function<List<String>, Program> onCluster) {
    /** A manifest, or why there is none. */
    record Rendering(@Nullable Manifest manifest, String complaint) {}

    Renderer withChart(String... chartArguments) {
        return new Renderer(stored, List.of(chartArguments), helm, onCluster);
    }

    /**
     * Renders as an upgrade would: with the cluster's own capabilities, the answers to lookups, and the next revision
     * number.
     */
    Rendering asUpgrade(List<String> integers) {
        List<String> arguments = arguments(
                "upgrade",
                integers,
                List.of("--dry-run=server", "--reset-values", "--disable-openapi-validation", "--output=json"));
        return run(
                onCluster.apply(arguments),
                ended -> JsonMapper.shared()
                        .readTree(ended.output())
                        .path("manifest")
                        .asString(""));
    }

    /** Renders as a first installation, on a cluster where lookups find nothing. */
    Rendering offline(List<String> integers, List<String> flags) {
        return run(helm.apply(arguments("template", integers, flags)), Program.Ended::text);
    }

    private List<String> arguments(String verb, List<String> integers, List<String> flags) {
        List<String> command = List.of(verb, stored.release().name());
        List<String> options = List.of("--namespace", namespace(), "--no-hooks", "--values", "-");
        return Stream.of(command, chart, options, Integers.asFlags(stored.values(), integers), flags)
                .flatMap(List::stream)
                .toList();
    }

    private Rendering run(Program program, Function<Program.Ended, String> manifestIn) {
        ObjectNode values = stored.values();
        Program.Ended ended = Charts.run(program.reading(values.toString()));
        if (!ended.succeeded()) {
            // After --reuse-values, the chart's defaults hold the user's earlier values.
            JsonNode secrets = JsonMapper.shared()
                    .createArrayNode()
                    .add(values)
                    .add(stored.chart().path("values"));
            return new Rendering(null, HelmErrors.of(ended, secrets));
        }
        try {
            return new Rendering(
                    Manifest.parse(manifestIn.apply(ended), namespace()).orElse(null),
                    "Its manifest is not valid YAML.");
        } catch (JacksonException e) {
            return new Rendering(null, "Helm's output is not JSON.");
        }
    }

    private String namespace() {
        return requireNonNull(stored.release().namespace());
    }
}
