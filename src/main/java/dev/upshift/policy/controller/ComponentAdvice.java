package dev.upshift.policy.controller;

import dev.upshift.catalog.Components;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.RuleId;
import dev.upshift.model.Severity;
import dev.upshift.model.Version;
import dev.upshift.model.kube.Inventory;
import dev.upshift.model.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Tells the user which releases {@link ReleaseChoice} picks for a component, in one finding for the whole upgrade. */
public record ComponentAdvice(ReleaseChoice choice, KubeVersion present, Inventory inventory) {
    public ComponentAdvice(ReleaseChoice choice, Snapshot snapshot) {
        this(choice, snapshot.cluster().version(), snapshot.inventory());
    }

    /** Releases that are installed one after another, at one point of the upgrade. */
    private record Batch(List<Version> releases, String when) {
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
        List<Batch> path = pathFrom(version);
        Version end = path.isEmpty() ? version : path.get(path.size() - 1).end();
        List<Finding> findings = new ArrayList<>();
        if (!path.isEmpty()) {
            findings.add(tooOld(version, end, path));
            uncheckedApis(version, end).ifPresent(findings::add);
        }
        if (isUpgrade() && component.isTooOld(end, choice.target())) {
            KubeVersion beyond = firstUnsupported(component, end, present());
            findings.add(about(RuleId.COMPONENT_UNKNOWN, Severity.WARNING, choice.installed())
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
        return Optional.of(about(RuleId.COMPONENT_VERSION, Severity.BLOCKER, installed)
                .keyedBy(first.toString())
                .at(first)
                .saying(
                        stateOf(component, version, first),
                        "Upgrade it before the control plane; 'upshift check' names the release. A plan includes that upgrade, unless the setting components.%s is skip."
                                .formatted(installed.id())));
    }

    /** A warning if the release is too new for the version that a rollback returns to. */
    public static Optional<Finding> beforeRollback(InstalledComponent installed, Version version, KubeVersion to) {
        Components.Component component = installed.component();
        String fix = component.releasesFor(to).stream()
                .filter(release -> release.isBefore(version))
                .max(Comparator.naturalOrder())
                .map(release -> "The newest release that supports " + to + " is " + release.bare() + ".")
                .orElse("No release that supports " + to + " is known.");
        return component
                .rangeOf(version)
                .filter(range -> range.min().isAfter(to))
                .map(range -> about(RuleId.ROLLBACK_COMPONENT, Severity.WARNING, installed)
                        .at(to)
                        .saying(
                                "%s %s supports Kubernetes %s, not %s."
                                        .formatted(component.title(), version, range, to),
                                "The rollback does not change it, so downgrade it yourself. " + fix));
    }

    private List<Batch> pathFrom(Version version) {
        List<Batch> path = new ArrayList<>();
        if (!isUpgrade()) {
            extend(path, version, choice.after(version, present()), "now");
        }
        Version reached = version;
        for (KubeVersion next : present().upgradesTo(choice.target())) {
            reached = extend(path, reached, choice.before(reached, next.previous(), next), "before Kubernetes " + next);
            reached = extend(path, reached, choice.after(reached, next), "on Kubernetes " + next);
        }
        return path;
    }

    private static Version extend(List<Batch> path, Version reached, List<Version> releases, String when) {
        if (releases.isEmpty()) {
            return reached;
        }
        Batch batch = new Batch(releases, when);
        path.add(batch);
        return batch.end();
    }

    private Finding tooOld(Version from, Version end, List<Batch> path) {
        Components.Component component = choice.component();
        KubeVersion first = isUpgrade() ? firstUnsupported(component, from, present()) : present();
        return about(
                        RuleId.COMPONENT_VERSION,
                        component.strict() && isUpgrade() ? Severity.BLOCKER : Severity.WARNING,
                        choice.installed())
                .keyedBy(first.toString())
                .at(first)
                .saying(stateOf(component, from, first), String.join(" ", advice(from, end, path)));
    }

    private List<String> advice(Version from, Version end, List<Batch> path) {
        Components.Component component = choice.component();
        List<String> sentences = new ArrayList<>();
        String batches = path.stream()
                .map(batch -> batch.releases().stream().map(Version::bare).collect(Collectors.joining(", then ")) + " "
                        + batch.when())
                .collect(Collectors.joining("; "));
        boolean stepwise = component.oneMinorAtATime()
                && (path.size() > 1 || path.get(0).releases().size() > 1);
        sentences.add(
                "Move to " + component.title() + " " + batches + (stepwise ? ", one minor version at a time." : "."));
        List<DroppedApi> dropped = DroppedApi.between(component, from, end, inventory);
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
        List<DroppedApi> unchecked = DroppedApi.between(choice.component(), from, end, inventory).stream()
                .filter(api -> api.users().isEmpty())
                .toList();
        if (unchecked.isEmpty()) {
            return Optional.empty();
        }
        String drops = unchecked.stream()
                .map(api -> api.apiVersion() + " in " + api.removal().removedIn())
                .collect(Collectors.joining(" and "));
        return Optional.of(
                about(RuleId.COMPONENT_API, Severity.WARNING, choice.installed())
                        .saying(
                                choice.component().title() + " stops serving " + drops
                                        + ". The snapshot does not show what uses that.",
                                "Convert such objects before you install those releases. 'upshift scan' finds them in your manifests."));
    }

    private Finding unknownRelease(@Nullable Version version) {
        String which = version == null ? ", whose version could not be determined," : " " + version;
        Components.Component component = choice.component();
        Optional<Version> oldest =
                Optional.ofNullable(version).flatMap(release -> component.tooOldSuccessor(release, choice.target()));
        if (oldest.isPresent()) {
            return about(RuleId.COMPONENT_UNKNOWN, Severity.WARNING, choice.installed())
                    .saying(
                            component.title() + which + " is older than any release in the catalog. Even "
                                    + stateOf(component, oldest.get(), choice.target()),
                            "Upgrade it before the control plane, as its documentation describes.");
        }
        return about(RuleId.COMPONENT_UNKNOWN, Severity.WARNING, choice.installed())
                .saying(
                        "Whether " + choice.component().title() + which
                                + " supports the Kubernetes versions in the upgrade path is unknown.",
                        "Look it up in its documentation.");
    }

    private static String stateOf(Components.Component component, Version release, KubeVersion cluster) {
        String failure = component.failure() == null ? "" : ", where it " + component.failure();
        return "%s %s supports Kubernetes %s, not %s%s."
                .formatted(
                        component.title(), release, component.rangeOf(release).orElseThrow(), cluster, failure);
    }

    /** Of the versions after {@code present}. The release must have a maximum. */
    private static KubeVersion firstUnsupported(Components.Component component, Version release, KubeVersion present) {
        KubeVersion last = component.rangeOf(release).map(Components.Range::max).orElseThrow();
        return (last.isAfter(present) ? last : present).next();
    }

    private static Finding.Builder about(RuleId rule, Severity severity, InstalledComponent installed) {
        return Finding.of(rule, severity).about(installed.object()).from(installed.source());
    }

    private boolean isUpgrade() {
        return choice.target().isAfter(present());
    }
}
