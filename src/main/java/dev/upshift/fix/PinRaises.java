package dev.upshift.fix;

import dev.upshift.catalog.Catalog;
import dev.upshift.catalog.ControllerReleases;
import dev.upshift.check.components.PinnedComponent;
import dev.upshift.manifest.Scan;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Version;
import dev.upshift.model.Words;
import dev.upshift.model.settings.Settings;
import dev.upshift.policy.controller.DroppedApi;
import dev.upshift.policy.controller.ReleaseChoice;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/** Raises each pin that is too old for the target to the release that a plan would install before the control plane moves. */
public record PinRaises(KubeVersion target, Catalog catalog, Settings settings, LocalDate today) {
    public void addTo(Patch patch, Scan scan) {
        ReleaseChoice.requireKnownNames(settings, catalog);
        for (PinnedComponent pinned : PinnedComponent.allIn(scan.pins().versions(), catalog, settings)) {
            if (settings.components().get(pinned.id()) == Settings.ComponentMode.SKIP) {
                continue;
            }
            Optional<Version> release = pinned.release()
                    .filter(known -> pinned.component().rangeOf(known).isPresent());
            if (pinned.release()
                    .flatMap(old -> pinned.component().tooOldSuccessor(old, target))
                    .isPresent()) {
                leave(
                        patch,
                        pinned,
                        "Release %s is too old, and older than any in the catalog. Upgrade it as its documentation describes."
                                .formatted(pinned.release().orElseThrow()),
                        true);
            } else if (release.isEmpty()) {
                leave(
                        patch,
                        pinned,
                        pinned.release()
                                .map(unknown -> "The catalog has no data on release " + unknown + ".")
                                .orElseGet(pinned::whyUnknown),
                        false);
            } else if (pinned.component().isTooOld(release.get(), target)) {
                raise(patch, scan, pinned, release.get());
            }
        }
    }

    private void raise(Patch patch, Scan scan, PinnedComponent pinned, Version from) {
        ReleaseChoice choice = pinned.choice(catalog, settings, today, target);
        List<Version> path = choice.before(from, target.previous(), target);
        if (path.isEmpty()) {
            List<Version> after = choice.after(from, target);
            String why = after.isEmpty()
                    ? "No release that supports Kubernetes " + target + " is known."
                    : "No release supports both Kubernetes %s and %s. Move to %s once the control plane is at %s."
                            .formatted(target.previous(), target, inOrder(after), target);
            leave(patch, pinned, why, false);
            return;
        }
        Optional<String> obstacle = path.size() > 1
                ? Optional.of("It has to run " + inOrder(path)
                        + ", so it takes more than one edit. With a plan, 'upshift fix --plan' makes each in its turn.")
                : obstacleTo(choice, from, path.get(0), scan);
        if (obstacle.isPresent()) {
            leave(patch, pinned, obstacle.get(), true);
            return;
        }
        new ChartEdits(scan.pins().versions(), patch).raise(pinned, path.get(0), notes(choice, from, path.get(0)));
        if (pinned.component().isTooOld(path.get(0), target)) {
            leave(patch, pinned, "It has to move again once the control plane is at " + target + ".", false);
        }
    }

    private static Optional<String> obstacleTo(ReleaseChoice choice, Version from, Version to, Scan scan) {
        Optional<String> stop = choice.controller().stream()
                .flatMap(known -> known.crossed(from, to).values().stream())
                .map(ControllerReleases.Minor::stop)
                .filter(Objects::nonNull)
                .findFirst();
        return stop.map(why -> "It needs release " + to + ", which takes more than a new version. " + why)
                .or(() -> DroppedApi.between(choice.component(), from, to, scan.inventory()).stream()
                        .filter(api -> !api.users().isEmpty())
                        .findFirst()
                        .map(api -> "It needs release " + to + ", which no longer serves " + api.apiVersion()
                                + ". First convert " + api.objects() + "."));
    }

    private static List<String> notes(ReleaseChoice choice, Version from, Version to) {
        List<String> notes = new ArrayList<>();
        choice.controller()
                .map(known -> known.actionsNeeded(from, to))
                .filter(actions -> !actions.isEmpty())
                .ifPresent(actions -> notes.add("Its IAM role must first allow " + Words.list(actions) + "."));
        choice.component()
                .apisDropped(from, to)
                .keySet()
                .forEach(api -> notes.add("This release stops serving " + api + "."));
        choice.replacingNodes(from, to)
                .forEach(release -> notes.add("Upgrading to or past " + release + " may replace all of its nodes."));
        return notes;
    }

    private static String inOrder(List<Version> releases) {
        return releases.stream().map(Version::bare).collect(Collectors.joining(", then "));
    }

    private static void leave(Patch patch, PinnedComponent pinned, String reason, boolean required) {
        patch.leave(pinned.pin().version().place(), ChartEdits.subjectOf(pinned), reason, required);
    }
}
