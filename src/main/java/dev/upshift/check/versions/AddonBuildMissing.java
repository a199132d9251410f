package dev.upshift.check.versions;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.RuleBook;
import dev.upshift.catalog.Subject;
import dev.upshift.check.CheckRequest;
import dev.upshift.check.Evidence;
import dev.upshift.check.Rule;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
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
public final class AddonBuildMissing implements Rule {
    private static final String NO_BUILD = AddonFindings.NO_VERSION;
    private static final String BEHIND = "addon-update-needed";

    @Override
    public List<RuleBook.Entry> explanations() {
        return List.of(
                Subject.ADDONS.rule(
                        NO_BUILD,
                        "EKS lists no version of the add-on, at or above the installed version, for one of the Kubernetes versions in the upgrade path.",
                        "Wait until EKS offers one, or stop at an earlier Kubernetes version."),
                Subject.ADDONS.rule(
                        BEHIND,
                        "The installed add-on version is not compatible with one of the Kubernetes versions in the upgrade path.",
                        "Nothing. A plan updates it in time."));
    }

    @Override
    public Stream<Finding> beforePlanning(CheckRequest outlook, Evidence evidence) {
        return evidence.snapshot().eks().addons().stream().flatMap(addon -> judge(addon, outlook, evidence).stream());
    }

    private static Optional<Finding> judge(Addon addon, CheckRequest outlook, Evidence evidence) {
        Source source = Source.of(Source.Type.ADDON_BUILDS, addon.name());
        if (evidence.snapshot().unread().stream()
                .anyMatch(unread -> unread.source().equals(source))) {
            return Optional.empty();
        }
        List<AddonVersion> builds = evidence.snapshot().offerings().buildsOf(addon.name()).stream()
                .filter(build -> build.version().isAtLeast(addon.version()))
                .toList();
        boolean isListed = builds.stream().anyMatch(build -> build.version().equals(addon.version()));
        List<KubeVersion> hops = evidence.version().hopsTo(outlook.to());
        return hops.stream()
                .filter(hop -> builds.stream().noneMatch(build -> build.fits(hop)))
                .findFirst()
                .map(hop -> new AddonFindings(evidence.snapshot(), outlook.settings(), addon.name())
                        .delisted(hop, Severity.BLOCKER)
                        .orElseGet(() -> Finding.blocker(NO_BUILD)
                                .about(addon.ref())
                                .at(hop)
                                .from(source)
                                .saying(
                                        "EKS offers no version of add-on %s for %s at or above %s."
                                                .formatted(addon.name(), hop, addon.version()),
                                        AddonFindings.waitFor(addon.name(), hop))))
                .or(() -> hops.stream()
                        .filter(hop -> builds.stream()
                                .noneMatch(build -> build.version().equals(addon.version()) && build.fits(hop)))
                        .findFirst()
                        .map(hop -> Finding.info(BEHIND)
                                .about(addon.ref())
                                .at(hop)
                                .from(source)
                                .saying(
                                        (isListed
                                                        ? "Add-on %s is at %s, which does not fit %s."
                                                        : "Add-on %s is at %s, which is no longer listed by EKS, so it may not support %s.")
                                                .formatted(addon.name(), addon.version(), hop),
                                        "Nothing: a plan updates it in time.")));
    }
}
