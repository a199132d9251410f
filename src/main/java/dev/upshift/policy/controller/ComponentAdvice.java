package dev.upshift.policy.controller;

import dev.upshift.catalog.Components;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Severity;
import dev.upshift.model.Version;
import dev.upshift.model.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Tells the user which releases {@link ReleaseChoice} picks for a component, in one finding for the whole upgrade. */
public record ComponentAdvice(ReleaseChoice choice, Snapshot snapshot) {
    public static final String TOO_OLD = "component-version";
    public static final String UNKNOWN = "component-unknown";
    public static final String OLD_API = "component-api";

    /** Releases that are installed one after another, at one point of the upgrade. */
    private record Leg(List<Version> releases, String when) {
        Version end() {
            return releases.get(releases.size() - 1);
        }
    }

    public List<Finding> findings() {
        Components.Component component = choice.component();
        Version version = choice.installed().version();
        if (version == null || component.rangeOf(version).isEmpty()) {
            return isUpgrade() ? List.of(unknownRelease(version)) : List.of();
        }
        List<Leg> route = routeFrom(version);
        Version end = route.isEmpty() ? version : route.get(route.size() - 1).end();
        List<Finding> findings = new ArrayList<>();
        if (!route.isEmpty()) {
            findings.add(tooOld(version, end, route));
            uncheckedApis(version, end).ifPresent(findings::add);
        }
        if (isUpgrade() && component.isTooOld(end, choice.target())) {
            KubeVersion beyond = firstUnsupported(component, end, present());
            findings.add(about(UNKNOWN, Severity.WARNING, choice.installed())
                    .keyedBy("beyond")
                    .at(beyond)
                    .saying(
                            stateOf(component, end, beyond) + " No release that does is known.",
                            "Look for a newer one before you upgrade to Kubernetes " + beyond + "."));
        }
        return findings;
    }

    /** For a gate, which judges one control plane upgrade: a component that is known to break there, and has a fix. */
    public static Optional<Finding> blocker(
            InstalledComponent installed, Version version, KubeVersion present, KubeVersion to) {
        Components.Component component = installed.component();
        if (!component.strict()
                || !component.isTooOld(version, to)
                || component.releasesFor(to).stream().noneMatch(version::isBefore)) {
            return Optional.empty();
        }
        KubeVersion first = firstUnsupported(component, version, present);
        return Optional.of(about(TOO_OLD, Severity.BLOCKER, installed)
                .keyedBy(first.toString())
                .at(first)
                .saying(
                        stateOf(component, version, first),
                        "Upgrade it before the control plane; 'upshift check' names the release. A plan includes that upgrade, unless the setting components.%s is skip."
                                .formatted(installed.id())));
    }

    private List<Leg> routeFrom(Version version) {
        List<Leg> route = new ArrayList<>();
        if (!isUpgrade()) {
            extend(route, version, choice.after(version, present()), "now");
        }
        Version reached = version;
        for (KubeVersion next : present().hopsTo(choice.target())) {
            reached =
                    extend(route, reached, choice.before(reached, next.previous(), next), "before Kubernetes " + next);
            reached = extend(route, reached, choice.after(reached, next), "on Kubernetes " + next);
        }
        return route;
    }

    private static Version extend(List<Leg> route, Version reached, List<Version> releases, String when) {
        if (releases.isEmpty()) {
            return reached;
        }
        Leg leg = new Leg(releases, when);
        route.add(leg);
        return leg.end();
    }

    private Finding tooOld(Version from, Version end, List<Leg> route) {
        Components.Component component = choice.component();
        KubeVersion first = isUpgrade() ? firstUnsupported(component, from, present()) : present();
        return about(
                        TOO_OLD,
                        component.strict() && isUpgrade() ? Severity.BLOCKER : Severity.WARNING,
                        choice.installed())
                .keyedBy(first.toString())
                .at(first)
                .saying(stateOf(component, from, first), String.join(" ", advice(from, end, route)));
    }

    private List<String> advice(Version from, Version end, List<Leg> route) {
        Components.Component component = choice.component();
        List<String> sentences = new ArrayList<>();
        String legs = route.stream()
                .map(leg -> leg.releases().stream().map(Version::bare).collect(Collectors.joining(", then ")) + " "
                        + leg.when())
                .collect(Collectors.joining("; "));
        boolean stepwise = component.oneMinorAtATime()
                && (route.size() > 1 || route.get(0).releases().size() > 1);
        sentences.add(
                "Move to " + component.title() + " " + legs + (stepwise ? ", one minor version at a time." : "."));
        List<DroppedApi> dropped = DroppedApi.between(component, from, end, snapshot.inventory());
        if (!dropped.isEmpty()) {
            sentences.add(dropped.stream()
                    .map(api -> api.objects() + " before " + api.removal().removedIn())
                    .collect(Collectors.joining(
                            ", and ",
                            "Convert ",
                            dropped.size() == 1 ? ", which drops that API." : ", which drop those APIs.")));
        }
        choice.replacingNodes(from, end)
                .forEach(release -> sentences.add("Upgrading past " + release + " may replace all of its nodes."));
        Optional.ofNullable(component.caution()).ifPresent(sentences::add);
        return sentences;
    }

    /** An object that is known to use such an API has a finding of its own. */
    private Optional<Finding> uncheckedApis(Version from, Version end) {
        List<DroppedApi> unchecked = DroppedApi.between(choice.component(), from, end, snapshot.inventory()).stream()
                .filter(api -> api.users().isEmpty())
                .toList();
        if (unchecked.isEmpty()) {
            return Optional.empty();
        }
        String drops = unchecked.stream()
                .map(api -> api.apiVersion() + " in " + api.removal().removedIn())
                .collect(Collectors.joining(" and "));
        return Optional.of(
                about(OLD_API, Severity.WARNING, choice.installed())
                        .saying(
                                choice.component().title() + " stops serving " + drops
                                        + ". The snapshot does not show what uses that.",
                                "Convert such objects before you install those releases. 'upshift scan' finds them in your manifests."));
    }

    private Finding unknownRelease(@Nullable Version version) {
        String which = version == null ? ", whose version could not be determined," : " " + version;
        return about(UNKNOWN, Severity.WARNING, choice.installed())
                .saying(
                        "Whether " + choice.component().title() + which
                                + " supports the Kubernetes versions in the upgrade path is unknown.",
                        "Look it up in its documentation.");
    }

    private static String stateOf(Components.Component component, Version release, KubeVersion cluster) {
        return "%s %s supports Kubernetes %s, not %s%s."
                .formatted(
                        component.title(),
                        release,
                        component.rangeOf(release).orElseThrow(),
                        cluster,
                        component.failure() == null ? "" : ", where it " + component.failure());
    }

    /** Of the versions after {@code present}. The release must have a maximum. */
    private static KubeVersion firstUnsupported(Components.Component component, Version release, KubeVersion present) {
        KubeVersion last = component.rangeOf(release).map(Components.Range::max).orElseThrow();
        return (last.isAfter(present) ? last : present).next();
    }

    private static Finding.Builder about(String rule, Severity severity, InstalledComponent installed) {
        return Finding.of(rule, severity).about(installed.object()).from(installed.source());
    }

    private KubeVersion present() {
        return snapshot.cluster().version();
    }

    private boolean isUpgrade() {
        return choice.target().isAfter(present());
    }
}
