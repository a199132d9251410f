package dev.upshift.fix;

import dev.upshift.check.components.PinnedComponent;
import dev.upshift.manifest.pins.Pin;
import dev.upshift.manifest.tree.Field;
import dev.upshift.model.Source;
import dev.upshift.model.Version;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Moves the pin of a chart to another version, together with the chart that has its CRDs. */
record ChartEdits(List<Pin> pins, Patch patch) {
    static String subjectOf(PinnedComponent pinned) {
        return pinned.component().title() + " in " + pinned.pin().object();
    }

    void raise(PinnedComponent pinned, Version release, List<String> notes) {
        Pin pin = pinned.pin();
        Optional<String> chart = pinned.charts().chartOf(release);
        Optional<String> obstacle = obstacleTo(pinned, chart);
        if (obstacle.isPresent()) {
            patch.leave(
                    pin.version().place(),
                    subjectOf(pinned),
                    "It needs release " + release.bare() + ". " + obstacle.get(),
                    true);
            return;
        }
        List<Pin> crds =
                pinned.charts().crdChart().map(name -> crdPins(pin, name)).orElse(List.of());
        List<String> all = new ArrayList<>(notes);
        if (crds.isEmpty()) {
            pinned.charts()
                    .crdChart()
                    .ifPresent(name -> all.add("Upgrade its CRDs first. No pin of the chart " + name
                            + " with the same minor version was found."));
        }
        if (pinned.charts().controller().isPresent()
                && pinned.charts().crdChart().isEmpty()
                && pin.form() != Pin.Form.ARGO_CD) {
            all.add("Helm does not upgrade its CRDs. Apply them first, unless your tool does.");
        }
        Optional.ofNullable(pinned.component().caution()).ifPresent(all::add);
        boolean newMajor = PinnedComponent.exactVersionOf(pin)
                .flatMap(old -> chart.flatMap(Version::tryParse).filter(next -> next.major() != old.major()))
                .isPresent();
        if (newMajor) {
            all.add("This is a new major version of the chart, so check that it accepts your values.");
        }
        // Karpenter's charts lost their leading v at 0.35.
        String version =
                pinned.charts().controller().isPresent() ? chart.orElseThrow() : spelledLike(pin, chart.orElseThrow());
        set(subjectOf(pinned), Stream.concat(Stream.of(pin), crds.stream()).toList(), version, all);
    }

    /** The tags of an OCI registry are matched as text, so a leading v has to stay. */
    static String spelledLike(Pin pin, String version) {
        return pin.version().value().startsWith("v") && !version.startsWith("v") ? "v" + version : version;
    }

    /** @param together pins that all get this version */
    void set(String subject, List<Pin> together, String version, List<String> notes) {
        Map<Field, String> values = new LinkedHashMap<>();
        for (Pin pin : together) {
            Optional<String> obstacle = obstacleIn(pin);
            if (obstacle.isPresent()) {
                patch.leave(
                        pin.version().place(),
                        subject,
                        "The chart " + pin.artifact().name() + " needs version " + version + ". " + obstacle.get(),
                        true);
                return;
            }
            values.put(pin.version(), version);
        }
        List<String> all = new ArrayList<>(notes);
        if (together.get(0).form() == Pin.Form.CHART_DEPENDENCY) {
            all.add("If the chart has a Chart.lock, run 'helm dependency update'.");
        }
        patch.add(new FieldChange(subject, values, List.copyOf(all), true));
    }

    private static Optional<String> obstacleTo(PinnedComponent pinned, Optional<String> chart) {
        if (pinned.isImage()) {
            return Optional.of(
                    "A new image alone would run with the old CRDs and permissions, so take all the manifests of that release.");
        }
        if (pinned.imageValue().isPresent()) {
            return pinned.imageValue()
                    .map(path -> "Its values set " + path + ", which would keep the old image. Update or remove that.");
        }
        if (pinned.isRepackaged() || chart.isEmpty()) {
            return Optional.of("The catalog does not say which version of this chart installs that."
                    + (pinned.isRepackaged()
                            ? ""
                            : " Name it under charts." + pinned.id() + ".versions in the settings."));
        }
        return Optional.empty();
    }

    private static Optional<String> obstacleIn(Pin pin) {
        if (pin.version().place().type() == Source.Type.TEMPLATE) {
            return Optional.of("It is written in a template, whose result cannot be checked.");
        }
        return PinnedComponent.whyInexact(pin)
                .or(() -> Optional.of("A digest pins it as well, and only the registry knows the new one.")
                        .filter(reason -> pin.version().value().contains("@")))
                .or(() -> Optional.ofNullable(pin.sharedBy())
                        .map(users -> "One edit would upgrade several clusters, because the pin is shared by " + users
                                + "."));
    }

    /** The pins of that chart with the same minor version, apart from those that are nearer to another pin of the main chart. */
    private List<Pin> crdPins(Pin main, String crdChart) {
        return pins.stream()
                .filter(pin -> pin.artifact().name().equals(crdChart) && belongTogether(pin, main))
                .filter(crds -> pins.stream()
                        .noneMatch(other ->
                                other.artifact().name().equals(main.artifact().name())
                                        && other.release()
                                                .cluster()
                                                .equals(crds.release().cluster())
                                        && nearness(other, crds) > nearness(main, crds)))
                .toList();
    }

    private static boolean belongTogether(Pin one, Pin other) {
        return minorOf(one).isPresent()
                && minorOf(one).equals(minorOf(other))
                && one.release().cluster().equals(other.release().cluster());
    }

    private static Optional<Version> minorOf(Pin pin) {
        return PinnedComponent.exactVersionOf(pin).map(Version::minorRelease);
    }

    /** How many parts their paths have in common. */
    private static int nearness(Pin one, Pin other) {
        int differsAt = Arrays.mismatch(
                one.version().file().split("/", -1), other.version().file().split("/", -1));
        return differsAt < 0 ? Integer.MAX_VALUE : differsAt;
    }
}
