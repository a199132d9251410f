package dev.upshift.check.components;

import static java.util.Comparator.naturalOrder;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Components;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.RuleBook;
import dev.upshift.catalog.Subject;
import dev.upshift.check.Evidence;
import dev.upshift.check.Hop;
import dev.upshift.check.Provisions;
import dev.upshift.check.Rule;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Severity;
import dev.upshift.model.Version;
import dev.upshift.policy.Installed;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Says, for each move that a component must make, the release to move to and the hop before which. */
@AutoService(Explained.class)
public final class ComponentVersion implements Rule {
    private static final String ID = "component-version";
    private static final String UNKNOWN = "component-unknown";

    @Override
    public List<RuleBook.Entry> explanations() {
        return List.of(
                Subject.VERSIONS.rule(
                        ID,
                        "The component's release does not support a version on the way. Most ranges are only what"
                                + " the project tests, so this warns; Karpenter's blocks.",
                        "Move to the release that the finding names, at the hop that it names."),
                Subject.VERSIONS.rule(
                        UNKNOWN,
                        "The catalog does not know this release, or knows none for the target. Unknown is not the"
                                + " same as incompatible.",
                        "Look it up in the component's documentation. --catalog can add what you find."));
    }

    @Override
    public Stream<Finding> beforeHop(Hop hop, Evidence evidence) {
        return Installed.allIn(evidence.snapshot(), evidence.catalog()).stream()
                .map(installed -> asPlanned(installed, hop.provisions()))
                .flatMap(installed -> judge(installed, hop.to(), evidence.version()).stream());
    }

    private static Installed asPlanned(Installed installed, Provisions provisions) {
        Version planned = provisions.components().get(installed.id());
        return planned == null || (installed.version() != null && planned.isBefore(installed.version()))
                ? installed
                : new Installed(installed.id(), installed.component(), installed.object(), planned, installed.source());
    }

    private static Optional<Finding> judge(Installed installed, KubeVersion to, KubeVersion present) {
        Components.Component component = installed.component();
        Version version = installed.version();
        Optional<Components.Range> range = Optional.ofNullable(version).flatMap(component::rangeOf);
        if (version == null || range.isEmpty()) {
            String which = version == null ? ", whose version cannot be told," : " " + version;
            return Optional.of(unknown(installed, "")
                    .saying(
                            "Whether " + component.title() + which + " supports the versions ahead is unknown.",
                            "Look it up in its documentation."));
        }
        // The moves of the earlier hops are taken as made, so that each hop asks only for its own.
        Version reached = version;
        for (KubeVersion hop : present.hopsTo(to.previous())) {
            reached = isTooOld(component, reached, hop)
                    ? successor(component, reached, hop).orElse(reached)
                    : reached;
        }
        return isTooOld(component, reached, to) ? Optional.of(move(installed, reached, to)) : Optional.empty();
    }

    private static Finding move(Installed installed, Version from, KubeVersion to) {
        Components.Component component = installed.component();
        String state = "%s %s%s supports Kubernetes %s, not %s."
                .formatted(
                        component.title(),
                        from,
                        from.equals(installed.version()) ? "" : " (after the earlier move)",
                        component.rangeOf(from).orElseThrow(),
                        to);
        Version next = successor(component, from, to).orElse(null);
        if (next == null) {
            return unknown(installed, "beyond")
                    .at(to)
                    .saying(
                            state + " No release that does is known.",
                            "Look for a newer one before the hop to " + to + ".");
        }
        Components.Range range = component.rangeOf(next).orElseThrow();
        String when = range.holds(to.previous())
                ? "before the hop to " + to
                : "together with the hop to " + to + ": no known release supports both sides";
        return Finding.of(ID, component.strict() ? Severity.BLOCKER : Severity.WARNING)
                .about(installed.object())
                .from(installed.source())
                .at(to)
                .keyedBy(to.toString())
                .saying(state, "Move to %s %s, which supports %s, %s.".formatted(component.title(), next, range, when));
    }

    private static boolean isTooOld(Components.Component component, Version version, KubeVersion cluster) {
        return component
                .rangeOf(version)
                .map(Components.Range::max)
                .filter(cluster::isAfter)
                .isPresent();
    }

    /** The newest that supports both sides of the hop, so that it lasts longest; failing that, the oldest for the far side. */
    private static Optional<Version> successor(Components.Component component, Version from, KubeVersion to) {
        return component.releasesFor(to.previous(), to).stream()
                .filter(from::isBefore)
                .max(naturalOrder())
                .or(() -> component.releasesFor(to).stream()
                        .filter(from::isBefore)
                        .findFirst());
    }

    private static Finding.Builder unknown(Installed installed, String key) {
        return Finding.warning(UNKNOWN)
                .about(installed.object())
                .from(installed.source())
                .keyedBy(key);
    }
}
