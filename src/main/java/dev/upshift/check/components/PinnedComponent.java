package dev.upshift.check.components;

import dev.upshift.catalog.Catalog;
import dev.upshift.catalog.Components;
import dev.upshift.manifest.pins.Pin;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Source;
import dev.upshift.model.Version;
import dev.upshift.model.kube.Image;
import dev.upshift.model.settings.Settings;
import dev.upshift.policy.controller.ChartVersions;
import dev.upshift.policy.controller.InstalledComponent;
import dev.upshift.policy.controller.ReleaseChoice;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** A pin of a component that the catalog knows. */
public record PinnedComponent(String id, ChartVersions charts, Pin pin) {
    /** To Helm, a version with only two numbers is a range. */
    private static final Pattern EXACT = Pattern.compile("v?\\d+\\.\\d+\\.\\d+([-+][\\w.+-]+)?");

    private static final Pattern RANGE =
            Pattern.compile("v?\\d+(\\.(\\d+|[xX*])){0,2}|[\\^~<>=!*xX].*|.*(\\|\\|| - |,).*");

    public static List<PinnedComponent> allIn(List<Pin> pins, Catalog catalog, Settings settings) {
        Map<String, ChartVersions> known = new TreeMap<>();
        catalog.components()
                .components()
                .keySet()
                .forEach(id -> known.put(id, ChartVersions.of(id, catalog, settings)));
        List<PinnedComponent> all = new ArrayList<>();
        for (Pin pin : pins) {
            known.forEach((id, charts) -> {
                if (pin.form() == Pin.Form.IMAGE
                        ? charts.component().runsAs(new Image(pin.version().value()))
                        : charts.isChart(pin.artifact().name())) {
                    all.add(new PinnedComponent(id, charts, pin));
                }
            });
        }
        return all;
    }

    public Components.Component component() {
        return charts.component();
    }

    public boolean isImage() {
        return pin.form() == Pin.Form.IMAGE;
    }

    /** Empty unless the pin names exactly one version. */
    public static Optional<Version> exactVersionOf(Pin pin) {
        String written = pin.version().value().replaceFirst("@sha256:\\w+$", "");
        return pin.artifact().decidedBy() == null && EXACT.matcher(written).matches()
                ? Version.tryParse(written)
                : Optional.empty();
    }

    /** The path of a Helm value that keeps the image at a version of its own. */
    public Optional<String> imageValue() {
        return charts.imageValues().stream()
                .filter(pin.release().imageValues()::containsKey)
                .findFirst();
    }

    /** The release that would run. An image's tag counts before the version of its chart. */
    public Optional<Version> release() {
        if (isImage()) {
            return new Image(pin.version().value()).version();
        }
        if (imageValue().isPresent()) {
            return imageValue()
                    .map(pin.release().imageValues()::get)
                    .flatMap(tag -> Version.tryParse(tag.replaceFirst("@.*", "")));
        }
        return exactVersionOf(pin).filter(chart -> !isRepackaged()).flatMap(charts::releaseOf);
    }

    /** Bitnami publishes charts under the projects' names, with version numbers of its own. */
    public boolean isRepackaged() {
        return pin.artifact().repository().contains("bitnami");
    }

    /** Why there is no {@link #release}, as a sentence. */
    public String whyUnknown() {
        if (isImage()) {
            return "The tag of its image is not a version.";
        }
        return imageValue()
                .map(path -> "Its values set " + path + ", which does not name a version.")
                .or(() -> whyInexact(pin))
                .orElse("The catalog does not say which release version "
                        + pin.version().value() + " of this chart installs.");
    }

    public static Optional<String> whyInexact(Pin pin) {
        String written = pin.version().value();
        if (pin.artifact().decidedBy() != null) {
            return Optional.of(
                    "The chart's version comes from " + pin.artifact().decidedBy() + ".");
        }
        if (exactVersionOf(pin).isPresent()) {
            return Optional.empty();
        }
        if (written.isEmpty()) {
            return Optional.of("No version of the chart is pinned.");
        }
        return Optional.of(
                RANGE.matcher(written).matches()
                        ? "The chart's version is the range " + written + "."
                        : "The chart's version is computed, or is not a version number.");
    }

    public ReleaseChoice choice(Catalog catalog, Settings settings, LocalDate today, KubeVersion target) {
        Source place = pin.version().place();
        InstalledComponent installed =
                new InstalledComponent(id, component(), pin.object(), release().orElse(null), place);
        return new ReleaseChoice(installed, catalog, settings, today, target, null);
    }
}
