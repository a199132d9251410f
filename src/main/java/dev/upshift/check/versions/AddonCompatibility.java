package dev.upshift.check.versions;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.Subject;
import dev.upshift.check.CheckRequest;
import dev.upshift.check.Evidence;
import dev.upshift.check.Rule;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.RuleId;
import dev.upshift.model.Severity;
import dev.upshift.model.Source;
import dev.upshift.model.aws.Addon;
import dev.upshift.model.aws.AddonVersion;
import dev.upshift.policy.addon.AddonFindings;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds incompatible add-ons. A plan updates each in time, so only one with no compatible version is a blocker. */
@AutoService(Explained.class)
public final class AddonCompatibility extends Rule {

    public AddonCompatibility() {
        super(
                Subject.ADDONS.rule(
                        RuleId.NO_ADDON_BUILD,
                        "EKS lists no version of the add-on, at or above the installed version, for one of the Kubernetes versions in the upgrade path.",
                        "Wait until EKS offers one, or stop at an earlier Kubernetes version."),
                Subject.ADDONS.rule(
                        RuleId.ADDON_UPDATE_NEEDED,
                        "The installed add-on version is not compatible with one of the Kubernetes versions in the upgrade path.",
                        "Nothing. A plan updates it in time."));
    }

    @Override
    public Stream<Finding> beforePlanning(CheckRequest request, Evidence evidence) {
        return evidence.snapshot().eks().addons().stream().flatMap(addon -> judge(addon, request, evidence).stream());
    }

    private static Optional<Finding> judge(Addon addon, CheckRequest request, Evidence evidence) {
        Source source = Source.of(Source.Type.ADDON_BUILDS, addon.name());
        if (evidence.snapshot().unread().stream()
                .anyMatch(unread -> unread.source().equals(source))) {
            return Optional.empty();
        }
        List<AddonVersion> offered = evidence.snapshot().offerings().versionsOf(addon.name()).stream()
                .filter(offer -> offer.version().isAtLeast(addon.version()))
                .toList();
        List<KubeVersion> upgrades = evidence.version().upgradesTo(request.to());
        KubeVersion beyond = firstUnsupported(upgrades, offered).orElse(null);
        if (beyond != null) {
            AddonFindings findings = new AddonFindings(evidence.snapshot(), request.settings(), addon.name());
            String summary = "EKS offers no version of add-on %s for %s at or above %s."
                    .formatted(addon.name(), beyond, addon.version());
            Finding none = Finding.blocker(RuleId.NO_ADDON_BUILD)
                    .about(addon.ref())
                    .at(beyond)
                    .from(source)
                    .saying(summary, AddonFindings.waitFor(addon.name(), beyond));
            return Optional.of(findings.delisted(beyond, Severity.BLOCKER).orElse(none));
        }
        List<AddonVersion> installed = offered.stream()
                .filter(offer -> offer.version().equals(addon.version()))
                .toList();
        String state = "Add-on %s is at %s, which ".formatted(addon.name(), addon.version())
                + (installed.isEmpty() ? "is no longer listed by EKS, so it may not support " : "does not support ");
        return firstUnsupported(upgrades, installed)
                .map(next -> Finding.info(RuleId.ADDON_UPDATE_NEEDED)
                        .about(addon.ref())
                        .at(next)
                        .from(source)
                        .saying(state + next + ".", "Nothing: a plan updates it in time."));
    }

    private static Optional<KubeVersion> firstUnsupported(List<KubeVersion> upgrades, List<AddonVersion> offered) {
        return upgrades.stream()
                .filter(next -> offered.stream().noneMatch(offer -> offer.fits(next)))
                .findFirst();
    }
}
