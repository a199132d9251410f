package dev.upshift.helm;

import static java.util.Objects.requireNonNull;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.controller.Reproduction;
import dev.upshift.model.controller.StoredRelease;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Renders a release's installed chart with its stored values, and compares the result with its stored manifest.
 *
 * <p>Much of a manifest depends on more than the values: generated keys, lookups, the cluster's capabilities, the revision
 * number and the date. So the chart is rendered again under other circumstances, and a field counts as different only
 * if it is the same in all of those.
 */
final class Reproducer {
    /** The oldest Kubernetes that a release is assumed to have been last rendered on. */
    private static final KubeVersion OLDEST_KUBERNETES = KubeVersion.parse("1.19");

    private final StoredRelease stored;
    private final StoredChart chart;
    private final KubeVersion kubernetes;
    private final Path folder;
    private final Renderer chartless;

    /** @param chartless a renderer for the release, which is given each chart in turn */
    Reproducer(Renderer chartless, KubeVersion kubernetes, Path folder) {
        this.chartless = chartless;
        this.kubernetes = kubernetes;
        this.folder = folder;
        stored = chartless.stored();
        chart = new StoredChart(stored.chart());
    }

    /** @param packaged fetches the installed chart with its subcharts, if its repository has it */
    Reproduction run(Supplier<Optional<Path>> packaged) throws IOException {
        Manifest installed = Manifest.parse(
                        stored.manifest(), requireNonNull(stored.release().namespace()))
                .orElse(null);
        if (installed == null) {
            return uncompared(stored, "Its stored manifest is not valid YAML.");
        }
        Files.createDirectories(folder);
        boolean hasSubcharts = chart.hasDependencies() || installed.hasSubcharts();
        Path whole = hasSubcharts ? packaged.get().orElse(null) : null;
        List<Renderer> variants = chart.writeVariantsTo(folder).stream()
                .map(variant -> chartless.withChart(variant.toString()))
                .toList();
        // The stored defaults differ from the package's after an upgrade with --reuse-values.
        Renderer renderer = whole == null
                ? chartless.withChart(chart.writeTo(folder.resolve("chart")).toString())
                : chartless.withChart(
                        whole.toString(),
                        "--values",
                        chart.writeDefaultsTo(folder.resolve("defaults.json")).toString());
        return new Comparison(installed, renderer, variants, hasSubcharts && whole == null).result();
    }

    /**
     * When nothing can be compared, large integers are passed as integers, because nobody wants them printed with an
     * exponent.
     */
    static Reproduction uncompared(StoredRelease stored, String why) {
        return new Reproduction(Integers.largeIn(stored.values()), List.of(), why);
    }

    /** One choice of the values to pass as integers, and what it gives. */
    private record Attempt(List<String> integers, Manifest rendered, List<Manifest.Field> differences) {}

    private final class Comparison {
        private final Manifest installed;
        private final Renderer renderer;
        private final List<Renderer> variants;
        private final boolean lacksSubcharts;
        private final List<String> large = Integers.largeIn(stored.values());
        private final List<String> all = Integers.in(stored.values());
        private String complaint = "";

        Comparison(Manifest installed, Renderer renderer, List<Renderer> variants, boolean lacksSubcharts) {
            this.installed = installed;
            this.renderer = renderer;
            this.variants = variants;
            this.lacksSubcharts = lacksSubcharts;
        }

        Reproduction result() {
            Attempt best = best(renderer::asUpgrade).orElse(null);
            String dryRunFailure = best == null ? complaint : null;
            if (best == null) {
                best = best(integers -> renderer.offline(integers, List.of("--kube-version", kubernetes.toString())))
                        .orElse(null);
            }
            if (best == null) {
                String why = lacksSubcharts
                        ? "Its installed chart does not render without its subcharts, which are not available. "
                        : "Its installed chart does not render. ";
                return uncompared(stored, why + complaint);
            }
            Manifest rendered = best.rendered();
            List<String> differences = stableDifferences(best).stream()
                    .map(field -> installed.describe(field, rendered))
                    .toList();
            if (dryRunFailure != null && !differences.isEmpty()) {
                return new Reproduction(
                        best.integers(), differences, "A dry run on the cluster failed. " + dryRunFailure);
            }
            boolean isPartial = differences.isEmpty() && lacksSubcharts && installed.hasSubcharts();
            String doubt = isPartial ? "Its subcharts are not available, so their objects were not compared." : null;
            return new Reproduction(best.integers(), differences, doubt);
        }

        /** Finds which values were integers when the release was installed. */
        private Optional<Attempt> best(Function<List<String>, Renderer.Rendering> render) {
            List<Attempt> tried = new ArrayList<>();
            List<List<String>> choices =
                    Stream.of(large, all, List.<String>of()).distinct().toList();
            for (List<String> integers : choices) {
                Optional<Attempt> attempt = attempt(integers, render);
                if (attempt.filter(one -> one.differences().isEmpty()).isPresent()) {
                    return attempt;
                }
                attempt.ifPresent(tried::add);
            }
            boolean typesMatter = tried.size() < choices.size()
                    || tried.stream().map(Attempt::differences).distinct().count() > 1;
            return tried.stream()
                    .min(Comparator.comparingInt(
                            attempt -> attempt.differences().size()))
                    .map(best -> typesMatter ? improved(best, render) : best);
        }

        /** Some came from a file and some from {@code --set}, so each is tried the other way. */
        private Attempt improved(Attempt start, Function<List<String>, Renderer.Rendering> render) {
            Attempt best = start;
            for (String pointer : all) {
                List<String> flipped = new ArrayList<>(best.integers());
                if (!flipped.remove(pointer)) {
                    flipped.add(pointer);
                }
                int toBeat = best.differences().size();
                if (toBeat > 0) {
                    best = attempt(flipped, render)
                            .filter(other -> other.differences().size() < toBeat)
                            .orElse(best);
                }
            }
            return best;
        }

        private Optional<Attempt> attempt(List<String> integers, Function<List<String>, Renderer.Rendering> render) {
            Renderer.Rendering rendering = render.apply(integers);
            complaint = rendering.complaint();
            return Optional.ofNullable(rendering.manifest())
                    .map(rendered -> new Attempt(
                            integers,
                            rendered,
                            (lacksSubcharts ? installed.withoutSubcharts(rendered) : installed)
                                    .differencesFrom(rendered)));
        }

        /** Returns the differences that remain however the chart is rendered. */
        private List<Manifest.Field> stableDifferences(Attempt attempt) {
            List<Manifest.Field> left = new ArrayList<>(attempt.differences());
            Iterator<Supplier<Renderer.Rendering>> others =
                    otherRenderings(attempt.integers()).iterator();
            while (!left.isEmpty() && others.hasNext()) {
                Manifest other = others.next().get().manifest();
                if (other != null) {
                    left.removeIf(field -> attempt.rendered().disagreesWith(other, field));
                }
            }
            return left;
        }

        private List<Supplier<Renderer.Rendering>> otherRenderings(List<String> integers) {
            List<String> withApis = Stream.concat(
                            Stream.of("--is-upgrade"),
                            chart.apisTested().stream().map("--api-versions="::concat))
                    .toList();
            List<Supplier<Renderer.Rendering>> renderings = new ArrayList<>();
            for (KubeVersion version = kubernetes; version.isAtLeast(OLDEST_KUBERNETES); version = version.previous()) {
                List<String> plain = List.of("--kube-version=" + version);
                renderings.add(() -> renderer.offline(integers, plain));
                if (version.equals(kubernetes) || version.equals(OLDEST_KUBERNETES)) {
                    renderings.add(() -> renderer.offline(
                            integers,
                            Stream.concat(plain.stream(), withApis.stream()).toList()));
                }
            }
            variants.forEach(variant ->
                    renderings.add(() -> variant.offline(integers, List.of("--kube-version=" + kubernetes))));
            return renderings;
        }
    }
}
