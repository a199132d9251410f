package dev.upshift.manifest.pins;

import static dev.upshift.manifest.tree.Trees.text;

import dev.upshift.manifest.tree.Field;
import dev.upshift.manifest.tree.Mapping;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Source;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Reads Flux's HelmReleases and their sources, which are often in other files. */
final class FluxPins {
    private final Map<String, List<ChartSource>> sourcesByName;
    private final Map<String, List<Release>> releasesByName;
    private final Set<ChartSource> used = new HashSet<>();

    /** @param pin has no chart's name if the HelmRelease has a {@code chartRef}, or is a patch of another */
    record Release(Pin pin, ObjectRef source) {
        boolean isPatch() {
            return source.name().isEmpty() && pin.artifact().name().isEmpty();
        }
    }

    /** A HelmRepository, an OCIRepository or a HelmChart. */
    record ChartSource(ObjectRef object, Pin.Artifact artifact, Field version) {}

    private FluxPins(Declarations all) {
        sourcesByName = all.fluxSources.stream()
                .collect(Collectors.groupingBy(source -> source.object().name()));
        releasesByName = all.fluxReleases.stream()
                .collect(Collectors.groupingBy(release -> release.pin().object().name()));
    }

    static Release release(ObjectRef object, JsonNode spec, Source file) {
        JsonNode chart = spec.path("chart").path("spec");
        JsonNode reference = spec.has("chartRef") ? spec.path("chartRef") : chart.path("sourceRef");
        String name = spec.has("releaseName") ? text(spec, "releaseName") : object.name();
        Pin pin = new Pin(
                Pin.Form.FLUX,
                object,
                artifactOf(chart),
                versionOf(chart, file),
                new Pin.Release(
                        name, "", new ImageValues().add(spec.path("values")).toMap()),
                null);
        String namespace = reference.has("namespace") ? text(reference, "namespace") : object.namespace();
        return new Release(pin, new ObjectRef(null, text(reference, "kind"), namespace, text(reference, "name")));
    }

    /** In an OCIRepository, a digest comes before a range, and a range before a tag. */
    static ChartSource source(ObjectRef object, JsonNode spec, Source file) {
        if (object.kind().equals("HelmChart")) {
            return new ChartSource(object, artifactOf(spec), versionOf(spec, file));
        }
        JsonNode ref = spec.path("ref");
        Pin.Artifact artifact = Pin.Artifact.chart(text(spec, "url"), text(spec, "url"));
        return new ChartSource(
                object,
                ref.has("digest") && !ref.has("tag") ? artifact.decided("a digest") : artifact,
                versionOfArtifact(ref, Mapping.placeOf(spec, "url", file)));
    }

    /** A tag beside a digest is taken to describe it, as in an image's reference. */
    private static Field versionOfArtifact(JsonNode ref, Source place) {
        if (ref.has("digest")) {
            return new Field(
                    Mapping.placeOf(ref, "digest", place), "digest", text(ref, "tag") + "@" + text(ref, "digest"), "");
        }
        return Field.of(ref, ref.has("semver") ? "semver" : "tag", "", place);
    }

    private static Pin.Artifact artifactOf(JsonNode chart) {
        JsonNode source = chart.path("sourceRef");
        Pin.Artifact artifact = Pin.Artifact.chart(text(chart, "chart"), text(source, "name"));
        return Set.of("GitRepository", "Bucket").contains(text(source, "kind"))
                ? artifact.decided("its " + text(source, "kind"))
                : artifact;
    }

    private static Field versionOf(JsonNode chart, Source file) {
        return Field.of(chart, "version", text(chart, "chart"), Mapping.placeOf(chart, "chart", file));
    }

    static List<Pin> resolve(Declarations all) {
        FluxPins flux = new FluxPins(all);
        List<Pin> pins = new ArrayList<>();
        all.fluxReleases.forEach(release -> flux.pinOf(release).ifPresent(pins::add));
        all.fluxSources.stream()
                .filter(source -> !source.object().kind().equals("HelmRepository") && !flux.used.contains(source))
                .forEach(source -> pins.add(new Pin(
                        Pin.Form.FLUX,
                        source.object(),
                        source.artifact(),
                        source.version(),
                        Pin.Release.UNKNOWN,
                        null)));
        return pins;
    }

    private Optional<Pin> pinOf(Release release) {
        Pin pin = release.pin();
        List<Release> namesakes = releasesByName.getOrDefault(pin.object().name(), List.of());
        if (release.isPatch()) {
            return nearest(
                            pin,
                            namesakes.stream()
                                    .filter(base ->
                                            !base.pin().artifact().name().isEmpty()),
                            base -> base.pin().version())
                    .filter(base -> hasVersion(pin))
                    .map(base -> pin.with(located(base)));
        }
        if (!pin.artifact().name().isEmpty()) {
            boolean leftToPatches = !hasVersion(pin)
                    && namesakes.stream().anyMatch(other -> other.isPatch() && hasVersion(other.pin()));
            return leftToPatches ? Optional.empty() : Optional.of(pin.with(located(release)));
        }
        Optional<ChartSource> source = sourceOf(release);
        source.ifPresent(used::add);
        return Optional.of(source.map(found ->
                        new Pin(Pin.Form.FLUX, pin.object(), found.artifact(), found.version(), pin.release(), null))
                .orElseGet(() -> pin.with(Pin.Artifact.chart(release.source().name(), "")
                        .decided(release.source() + ", which is not among the files"))));
    }

    private Pin.Artifact located(Release release) {
        Pin.Artifact chart = release.pin().artifact();
        return sourceOf(release)
                .map(source -> chart.from(source.artifact().repository()))
                .orElse(chart);
    }

    private Optional<ChartSource> sourceOf(Release release) {
        ObjectRef wanted = release.source();
        return nearest(
                release.pin(),
                sourcesByName.getOrDefault(wanted.name(), List.of()).stream()
                        .filter(source -> source.object().kind().equals(wanted.kind())
                                && mayBeSame(source.object().namespace(), wanted.namespace())),
                ChartSource::version);
    }

    /** A kustomization may add the namespace. */
    private static boolean mayBeSame(@Nullable String one, @Nullable String other) {
        return one == null || other == null || one.equals(other);
    }

    private static boolean hasVersion(Pin pin) {
        return !pin.version().value().isEmpty();
    }

    /** A repository with several clusters has the same name several times. The nearest file is taken to be the one meant. */
    private static <T> Optional<T> nearest(Pin pin, Stream<T> candidates, Function<T, Field> place) {
        char[] own = pin.version().file().toCharArray();
        return candidates.max(Comparator.comparingInt(candidate -> {
            int differsAt = Arrays.mismatch(own, place.apply(candidate).file().toCharArray());
            return differsAt < 0 ? Integer.MAX_VALUE : differsAt;
        }));
    }
}
