package dev.upshift.check.components;

import dev.upshift.catalog.Catalog;
import dev.upshift.manifest.pins.Pin;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.RuleId;
import dev.upshift.model.Severity;
import dev.upshift.model.kube.Inventory;
import dev.upshift.model.settings.Settings;
import dev.upshift.policy.controller.ComponentAdvice;
import dev.upshift.policy.controller.ReleaseChoice;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Stream;

/** Judges the versions that files pin as {@code check} judges those that run, in a cluster one version before the target. */
public record PinFindings(KubeVersion target, Catalog catalog, Settings settings, LocalDate today) {
    public List<Finding> of(List<Pin> pins) {
        ReleaseChoice.requireKnownNames(settings, catalog);
        return PinnedComponent.allIn(pins, catalog, settings).stream()
                .flatMap(this::judge)
                .toList();
    }

    private Stream<Finding> judge(PinnedComponent pinned) {
        if (pinned.release().isEmpty()) {
            return Stream.of(unknown(pinned));
        }
        // The scan itself reports each object that uses an API which a component drops.
        return new ComponentAdvice(pinned.choice(catalog, settings, today, target), target.previous(), Inventory.EMPTY)
                .findings().stream().filter(finding -> !finding.rule().equals(RuleId.COMPONENT_API));
    }

    /** It is only a note if no release of the component is known to be too old. */
    private Finding unknown(PinnedComponent pinned) {
        boolean mayBeTooOld = pinned.component().releases().keySet().stream()
                .anyMatch(release -> pinned.component().isTooOld(release, target));
        return Finding.of(RuleId.COMPONENT_UNKNOWN, mayBeTooOld ? Severity.WARNING : Severity.INFO)
                .about(pinned.pin().object())
                .from(pinned.pin().version().place())
                .keyedBy(pinned.id())
                .saying(
                        "Whether %s supports Kubernetes %s is unknown. %s"
                                .formatted(pinned.component().title(), target, pinned.whyUnknown()),
                        "Run 'upshift check', which judges the release that the cluster runs.");
    }
}
